import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { promisify } from "node:util";

import { documented } from "../../support/docs.mjs";
import { repository } from "../../support/files.mjs";
import { eventually, patience, shows } from "../../support/poll.mjs";
import { editors, newUser } from "./environment.mjs";

/** A headless Neovim with only our plugin, for the length of test `t`. */
export async function startNeovim(t) {
  const nvim = `${editors}/bin/nvim`;
  const setup = documented("docs/editors.md", "vim.lsp.enable");
  const env = { ...newUser(), COMBAT_LS_SETUP: setup.replace("/path/to/combat-ls", repository) };
  // In a new home, Neovim may put its log into the current folder.
  env.NVIM_LOG_FILE = `${env.HOME}/nvim.log`;
  const socket = `${env.HOME}/socket`;
  const init = `${import.meta.dirname}/neovim.lua`;
  const child = spawn(nvim, ["--headless", "-n", "-u", init, "--listen", socket], {
    env,
    stdio: "ignore",
  });
  t.after(() => child.kill());

  async function call(...request) {
    const expression = `v:lua.Drive('${Buffer.from(JSON.stringify(request)).toString("base64")}')`;
    const args = ["--headless", "--server", socket, "--remote-expr", expression];
    const { stdout } = await promisify(execFile)(nvim, args, { env, timeout: patience });
    return JSON.parse(stdout)[0];
  }
  const inMode = (pattern) => shows(() => call("mode"), pattern);
  await inMode(/^n$/);

  const menu = () => call("menu");
  async function leaveInsertMode() {
    await call("keys", "<C-\\><C-n>");
    await inMode(/^n$/);
  }

  return {
    call,
    async open(place) {
      await call("open", place);
      await eventually(async () => assert.equal(await call("clients", place.file), 1));
      await call("settle");
    },
    finding: (rule) => shows(() => call("findings"), rule),
    async hover(...patterns) {
      await call("hover");
      return shows(() => call("popup"), ...patterns);
    },
    jump: () => call("jump"),
    cursor: () => call("cursor"),
    async complete(typed, label) {
      await call("keys", `A${typed}<C-x><C-o>`);
      await shows(menu, new RegExp(`^${label}`));
      await call("keys", "<C-n><C-y>");
      // A snippet goes on to select its first value.
      await inMode(/^[is]$/);
      await leaveInsertMode();
    },
    async typeUnderList(opening, listed, rest) {
      await call("keys", `A${opening}`);
      await shows(menu, listed);
      await call("keys", rest.replace("\n", "<CR>"));
      await leaveInsertMode();
    },
    screen: () => call("screen"),
    messages: () => call("messages"),
    async type(text) {
      await call("keys", `i${text}`);
      await leaveInsertMode();
    },
    act: (title) => call("act", title),
    undo: (files) => call("undo", files),
    rename: (name) => call("rename", name),
    save: () => call("save"),
    async saveChange(files) {
      await eventually(async () => assert.equal(await call("unsaved"), files));
      await call("save");
    },
  };
}
