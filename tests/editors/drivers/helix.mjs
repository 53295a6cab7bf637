import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { repository, write } from "../../support/files.mjs";
import { shows } from "../../support/poll.mjs";
import { editors, newUser } from "./environment.mjs";

const config = `
[editor]
true-color = true
statusline = { left = ["file-base-name", "position"], right = ["file-type"] }
`;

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
    jump: () => press("g", "d"),
    cursor: () => statusLine().replace(/^ *(.+?) +(\d+):.*/, "$1:$2"),
    language: () => statusLine().trim().split(" ").at(-1),
  };
}
