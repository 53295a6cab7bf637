import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

import { documented } from "../../support/docs.mjs";
import { read, repository, write } from "../../support/files.mjs";
import { eventually, shows } from "../../support/poll.mjs";
import { editors, newUser } from "./environment.mjs";

const config = `
[editor]
true-color = true
statusline = { left = ["file-base-name", "position"], right = ["file-type"] }
bufferline = "always"
auto-pairs = false

${documented("docs/editors.md", "[editor.lsp]")}
`;

/** A plain Escape with a key straight after it would be read as Alt and that key. */
const escape = "\x1b[27u";

/** Helix in a private tmux, with our folder as its configuration, for the length of test `t`. */
export async function startHelix(t) {
  const env = newUser();
  fs.cpSync(`${repository}/editors/helix`, `${env.HOME}/.config/helix`, { recursive: true });
  write(`${env.HOME}/.config/helix/config.toml`, config);

  const options = ["-u", "-f", "/dev/null", "-S", `${env.HOME}/socket`];
  const tmux = (...args) => execFileSync("tmux", [...options, ...args], { env, encoding: "utf8" });
  const screen = (...flags) => tmux("capture-pane", "-p", ...flags);
  const statusLine = () => screen().split("\n").at(-3);
  function press(...keys) {
    tmux("send-keys", "-l", escape + escape);
    tmux("send-keys", ...keys);
  }
  const type = (text) => tmux("send-keys", "-l", text);
  const unsaved = () => screen().split("\n")[0].split("[+]").length - 1;
  const log = `${env.HOME}/helix.log`;

  tmux("new-session", "-d", "-x", "160", "-y", "50", `${editors}/bin/hx`, "-v", "--log", log);
  t.after(() => tmux("kill-server"));
  await shows(statusLine, /scratch/);

  /** Nothing on the screen tells that the server has started and knows a file. */
  function served(file) {
    const name = path.basename(file).replaceAll(" ", "%20");
    const isOpening = (line) => line.includes("textDocument/didOpen") && line.includes(`/${name}"`);
    return eventually(() => assert(read(log).split("\n").some(isOpening), `${name} isn't served`));
  }

  return {
    screen,
    async open({ file, line = 1, column = 1, isOurs = true }) {
      press(`:open '${file}:${line}:${column}'`, "Enter");
      await shows(statusLine, new RegExp(`${path.basename(file)} +${line}:${column}\\b`));
      if (isOurs) await served(file);
    },
    finding: (rule) => shows(screen, rule),
    hover(...patterns) {
      press("Space", "k");
      return shows(screen, ...patterns);
    },
    messages: screen,
    type(text) {
      press("i");
      type(text);
    },
    async complete(typed, label) {
      press("A");
      type(typed);
      await shows(screen, new RegExp(`${label} +enum\\b`));
      tmux("send-keys", "Tab", "Enter");
    },
    async typeUnderList(opening, listed, rest) {
      press("A");
      type(opening);
      await shows(screen, listed);
      type(rest.replace("\n", "\r"));
    },
    async act(title) {
      press("Space", "a");
      // The menu begins on the row below the cursor.
      const cursorRow = () => Number(tmux("display-message", "-p", "#{cursor_y}"));
      const rowsAbove = await eventually(() => {
        const index = screen()
          .split("\n")
          .slice(cursorRow() + 1)
          .findIndex((row) => row.includes(title));
        assert(index >= 0, `${title} is not in:\n${screen()}`);
        return index;
      });
      tmux("send-keys", ...Array(rowsAbove).fill("Down"), "Enter");
    },
    async undo(files) {
      for (const file of files) {
        await this.open({ file });
        press("u");
      }
    },
    async rename(name) {
      press("Space", "r");
      await shows(screen, /rename-to:/);
      tmux("send-keys", "C-u", name, "Enter");
    },
    async save() {
      await eventually(() => assert(unsaved() > 0));
      press(":write-all!", "Enter");
      await eventually(() => assert.equal(unsaved(), 0));
    },
    async saveChange(files) {
      await eventually(() => assert.equal(unsaved(), files));
      await this.save();
    },
    jump: () => press("g", "d"),
    cursor: () => statusLine().replace(/^ *(.+?) +(\d+):.*/, "$1:$2"),
    language: () => statusLine().trim().split(" ").at(-1),
  };
}
