// VS Code in a workspace that nobody has trusted, beside another Daedalus extension.
// Both are fixed when it starts, so this one test has a VS Code of its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { test } from "node:test";

import { place, temporaryFolder, write } from "../../support/files.mjs";
import { eventually, shows } from "../../support/poll.mjs";
import { server } from "../drivers/environment.mjs";
import { startVsCode } from "../drivers/vscode.mjs";
import { assertHover, plainCopyOf } from "../scenarios.mjs";
import { vsix } from "./window.mjs";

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

test("both extensions answer, and the workspace's server path runs only once it is trusted", async (t) => {
  const folder = plainCopyOf("gothic2");
  const wrapper = write(`${folder}/wrapper`, `#!/bin/sh\ntouch "$0.ran"\nexec "${server}" "$@"\n`);
  fs.chmodSync(wrapper, 0o755);
  fs.mkdirSync(`${folder}/.vscode`);
  const settings = JSON.stringify({ "combat-ls.server.path": wrapper });
  fs.writeFileSync(`${folder}/.vscode/settings.json`, settings);
  const code = await startVsCode({ vsixes: [vsix, buildNeighbour()], trusted: false });
  t.after(code.stop);
  await code.openFolder(folder);

  const instance = place(`${folder}/FAI/FAI_Moor_Stalker.d`, "FA_MY_W_FOCUS_12");
  await assertHover(code, instance, /1\/3/, /from the neighbour/);
  const helper = place(`${folder}/Story/NPC/Humans.d`, "B_SetRank");
  await assertHover(code, helper, /var int rank/, /from the neighbour/);

  await shows(() => code.text(".statusbar"), /Restricted Mode/);
  assert(!fs.existsSync(`${wrapper}.ran`));
  await code.command("Manage Workspace Trust");
  await code.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await eventually(() => assert(fs.existsSync(`${wrapper}.ran`)));
});
