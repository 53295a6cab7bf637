// VS Code in a workspace that nobody has trusted, beside another Daedalus extension.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { after, test } from "node:test";

import { copyOf, place, temporaryFolder, write } from "../support/files.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { server } from "./drivers/environment.mjs";
import { buildVsix, startVsCode } from "./drivers/vscode.mjs";
import { assertFinding, assertHover, stalker } from "./scenarios.mjs";

/** Stands in for kirides' extension: it owns `daedalus` for every .d file, and answers hovers. */
function buildNeighbour() {
  const folder = temporaryFolder();
  const manifest = {
    name: "daedalus",
    publisher: "neighbour",
    version: "1.0.0",
    engines: { vscode: "^1.100.0" },
    main: "main.js",
    activationEvents: ["onLanguage:daedalus"],
    capabilities: { untrustedWorkspaces: { supported: true } },
    contributes: { languages: [{ id: "daedalus", extensions: [".d"] }] },
  };
  write(`${folder}/extension/package.json`, JSON.stringify(manifest));
  write(
    `${folder}/extension/main.js`,
    `require("vscode").languages.registerHoverProvider("daedalus", {
      provideHover: () => ({ contents: ["from the neighbour"] }),
    });`,
  );
  execFileSync("zip", ["-qr", "neighbour.vsix", "extension"], { cwd: folder });
  return `${folder}/neighbour.vsix`;
}

const fixtures = copyOf();
const wrapper = write(`${fixtures}/wrapper`, `#!/bin/sh\ntouch "$0.ran"\nexec "${server}" "$@"\n`);
fs.chmodSync(wrapper, 0o755);
const settings = JSON.stringify({ "combat-ls.server.path": wrapper });
fs.mkdirSync(`${fixtures}/.vscode`);
fs.writeFileSync(`${fixtures}/.vscode/settings.json`, settings);

const vsixes = [buildVsix(), buildNeighbour()];
const code = await startVsCode({ vsixes, folder: fixtures, trusted: false });
after(code.stop);

test("both extensions answer in a Fight-AI script", async () => {
  const instance = place(`${fixtures}/${stalker}`, "FA_MY_W_FOCUS_12");
  await assertHover(code, instance, /1\/3/, /from the neighbour/);
});

test("both extensions answer in a content script", async () => {
  const helper = place(`${fixtures}/gothic2/Story/NPC/Humans.d`, "B_SetRank");
  await assertHover(code, helper, /var int rank/, /from the neighbour/);
});

test("the workspace's server path runs only once the workspace is trusted", async () => {
  await shows(() => code.text(".statusbar"), /Restricted Mode/);
  await assertFinding(code, place(`${fixtures}/${stalker}`, "move[3]"), "slot-gap");
  assert(!fs.existsSync(`${wrapper}.ran`));

  await code.command("Manage Workspace Trust");
  await code.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await eventually(() => assert(fs.existsSync(`${wrapper}.ran`)));
});
