// A mod that lies over the real Gothic 2.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";

import { copyOf, place, read, temporaryFolder, write } from "../../support/files.mjs";
import { games } from "../../support/games.mjs";
import { shows } from "../../support/poll.mjs";
import { assertCursor, assertHover } from "../scenarios.mjs";
import { code } from "./window.mjs";

const content = `${games}/gothic2/Scripts/Content`;
const wolfScript = "Story/NPC/Monster/MST_Wolf.d";
const offer = /Where is Gothic installed/;

/** Gothic 2's wolf with the game's list, and nothing else. */
function wolfAlone() {
  const folder = temporaryFolder();
  for (const file of ["Gothic.src", wolfScript]) {
    write(`${folder}/${file}`, read(`${content}/${file}`));
  }
  return { folder, wolf: place(`${folder}/${wolfScript}`, "INSTANCE $0Wolf") };
}

const row = (name) =>
  code.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: name });

async function pickFolder(folder, child) {
  const box = code.page.locator(".quick-input-box input");
  // While the dialog still lists its first folder, it would miss what is typed.
  await row("..").waitFor();
  await code.page.locator(".quick-input-progress:not(.active)").waitFor({ state: "attached" });
  await box.fill(`${folder}/`);
  await row(child).waitFor();
  await code.page.getByRole("button", { name: "OK" }).click();
}

test("the game's folder is asked for once, and gives a partial mod its whole card", async () => {
  const { folder, wolf } = wolfAlone();
  const settings = `${folder}/.vscode/settings.json`;
  await code.openFolder(folder);
  await code.open(wolf);
  await code.showProblems();
  await shows(code.problems, /unknown-moves/);
  await shows(code.messages, offer);
  await code.page.getByRole("button", { name: "Pick the Game's Folder" }).click();
  await pickFolder(`${games}/gothic2`, "Scripts");
  await shows(() => read(settings), /combat-ls\.gameDir/);
  await shows(code.problems, /No problems/);
  await assertHover(code, wolf, /FAI_WOLF/, /reach 200 cm/, /\d\.\d\d s/);

  fs.rmSync(settings);
  await code.openFolder(folder);
  await assertHover(code, wolf, /unknown/);
  assert.doesNotMatch(await code.messages(), offer);
});

test("a wrong game's folder is named, and the right one brings none of its findings", async () => {
  const { folder } = wolfAlone();
  const setGame = (game) =>
    write(`${folder}/.vscode/settings.json`, JSON.stringify({ "combat-ls.gameDir": game }));
  setGame(`${games}/gothic3`);
  await code.openFolder(folder);
  await shows(code.messages, /gothic3, but there is no such folder/);

  setGame(`${games}/gothic2`);
  await code.openFolder(folder);
  await code.open(place(`${folder}/${wolfScript}`, "FAI_WOLF"));
  await code.jump();
  const constant = place(`${content}/AI/AI_Intern/AI_Constants.d`, "int $0FAI_WOLF");
  await assertCursor(code, constant);
  await code.ready(constant.file);
  await code.showProblems();
  // The snapper's tactic has a warning.
  assert.doesNotMatch(await shows(code.problems, /\w/), /FAI_Snapper/);
});

test("in the whole game, weapons are offered first and names have their letters", async () => {
  const folder = copyOf(`${games}/gothic2`);
  const text = "instance Boss (Mst_Default_Giant_Bug)\r\n{\r\n\t\r\n};\r\n";
  const file = write(`${folder}/Scripts/Content/Story/NPC/Monster/MST_Zz_Boss.d`, text);
  await code.openFolder(folder);
  await assertHover(code, place(file, "Boss"), /Feldräuber/);
  await code.open({ file, line: 3, column: 2 });
  await code.typeByHand("EquipItem (self, ");
  await shows(code.suggestions, /^ItMw_/i);
});
