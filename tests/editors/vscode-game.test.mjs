import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, test } from "node:test";

import { copyOf, place, repository, temporaryFolder } from "../support/files.mjs";
import { games } from "../support/games.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { buildVsix, startVsCode } from "./drivers/vscode.mjs";
import { assertHover } from "./scenarios.mjs";

const code = await startVsCode({ vsixes: [buildVsix()] });
after(code.stop);

const wolfScript = "Story/NPC/Monster/MST_Wolf.d";
const offer = /Where is Gothic installed/;

/** Gothic 2's wolf with the game's list, and nothing else. */
function wolfAlone() {
  const folder = temporaryFolder();
  for (const file of ["Gothic.src", wolfScript]) {
    fs.mkdirSync(path.dirname(`${folder}/${file}`), { recursive: true });
    fs.copyFileSync(`${games}/gothic2/Scripts/Content/${file}`, `${folder}/${file}`);
  }
  return folder;
}

test("the game's folder is asked for once, and gives a partial mod its whole card", async () => {
  const whole = copyOf(`${repository}/fixtures/gothic2`);
  await code.openFolder(whole);
  await assertHover(code, place(`${whole}/Story/NPC/Monsters.d`, "instance $0Tusker"), /level 30/);
  assert.doesNotMatch(await code.messages(), offer);

  const folder = wolfAlone();
  const wolf = place(`${folder}/${wolfScript}`, "INSTANCE $0Wolf");
  await code.openFolder(folder);
  await code.open(wolf);
  await shows(code.messages, offer);
  await code.page.getByRole("button", { name: "Pick the Game's Folder" }).click();
  const box = code.page.locator(".quick-input-box input");
  await eventually(async () => assert.match(await box.inputValue(), /\/$/));
  // While the dialog still lists its first folder, it may miss what is typed.
  await eventually(async () => {
    await box.fill(`${games}/gothic2`);
    await box.fill(`${games}/gothic2/`);
    const row = code.page.locator(".quick-input-list .monaco-list-row", { hasText: "Scripts" });
    await row.waitFor({ timeout: 5000 });
    assert.equal(await box.inputValue(), `${games}/gothic2/`);
  });
  await code.page.getByRole("button", { name: "OK" }).click();
  // The dialog still checks the folder, and the next Escape would cancel it.
  const settings = `${folder}/.vscode/settings.json`;
  await shows(() => fs.readFileSync(settings, "utf8"), /combat-ls\.gameDir/);
  await assertHover(code, wolf, /FAI_WOLF/, /reach 200 cm/, /\d\.\d\d s/);

  fs.rmSync(settings);
  await code.openFolder(folder);
  await assertHover(code, wolf, /unknown/);
  assert.doesNotMatch(await code.messages(), offer);
});
