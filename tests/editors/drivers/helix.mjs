import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { documented } from "../../support/docs.mjs";
import { repository, write } from "../../support/files.mjs";
import { eventually, shows } from "../../support/poll.mjs";
import { editors, newUser } from "./environment.mjs";

const config = `
[editor]
true-color = true
statusline = { left = ["file-base-name", "position"], right = ["file-type"] }
auto-completion = false
auto-pairs = false

${documented("docs/editors.md", "[editor.lsp]")}
`;

/** A completion's menu gives each name's kind. */
const menuRow = /\w +(method|value|property|function|class)\b *(│|$)/m;

function holding(text, words) {
  assert(text.includes(words), `${words} is not in:\n${text}`);
  return text;
}

/** Helix in a private tmux, with our folder as its configuration, for the length of test `t`. */
export async function startHelix(t) {
  const env = newUser();
  fs.cpSync(`${repository}/editors/helix`, `${env.HOME}/.config/helix`, { recursive: true });
  write(`${env.HOME}/.config/helix/config.toml`, config);

  const options = ["-u", "-f", "/dev/null", "-S", `${env.HOME}/socket`];
  const tmux = (...args) => execFileSync("tmux", [...options, ...args], { env, encoding: "utf8" });
  const screen = (...flags) => tmux("capture-pane", "-p", ...flags);
  const statusLine = () => screen().split("\n").at(-3);
  async function press(...keys) {
    tmux("send-keys", "Escape");
    // A key straight after Escape would be read as Alt and that key.
    await sleep(300);
    tmux("send-keys", ...keys);
  }

  tmux("new-session", "-d", "-x", "160", "-y", "50", `${editors}/bin/hx`, "--");
  t.after(() => tmux("kill-server"));
  await shows(statusLine, /scratch/);

  return {
    screen,
    async open({ file, line = 1, column = 1 }) {
      await press(`:open '${file}:${line}:${column}'`, "Enter");
      await shows(statusLine, new RegExp(`${path.basename(file)} +${line}:${column}\\b`));
    },
    findings: screen,
    async hover() {
      await press("Space", "k");
      await sleep(500);
      return screen();
    },
    messages: screen,
    async type(text) {
      await press("i");
      tmux("send-keys", "-l", text);
    },
    async complete(typed) {
      await press("A");
      tmux("send-keys", "-l", typed);
      await eventually(() => holding(screen(), typed));
      tmux("send-keys", "C-x");
      await shows(screen, menuRow);
      tmux("send-keys", "Tab", "Enter");
    },
    async act(title) {
      const menu = await eventually(async () => {
        await press("Space", "a");
        return eventually(() => holding(screen(), title), 5000);
      });
      // The menu's rows are those that begin at the same column, with no other text between them.
      const rows = menu.split("\n");
      const chosen = rows.findIndex((row) => row.includes(title));
      const cursorRow = Number(tmux("display-message", "-p", "#{cursor_y}"));
      tmux("send-keys", ...Array(Math.max(chosen - cursorRow - 1, 0)).fill("Down"), "Enter");
    },
    async undo(files) {
      for (const file of files) {
        await this.open({ file });
        await press("u");
      }
    },
    async rename(name) {
      await press("Space", "r");
      await shows(screen, /rename-to:/);
      tmux("send-keys", "C-u", name, "Enter");
    },
    save: () => press(":write-all!", "Enter"),
    jump: () => press("g", "d"),
    cursor: () => statusLine().replace(/^ *(.+?) +(\d+):.*/, "$1:$2"),
    language: () => statusLine().trim().split(" ").at(-1),
  };
}
