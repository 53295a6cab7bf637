import assert from "node:assert/strict";
import { after, test } from "node:test";

import { copyOf, place, read, write } from "../support/files.mjs";
import { games } from "../support/games.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { run } from "./drivers/environment.mjs";
import { buildVsix, folderEncoding, startVsCode } from "./drivers/vscode.mjs";
import { cardScenarios, copyScenarios, layerScenarios } from "./mods.mjs";
import { assertHover, assertJump } from "./scenarios.mjs";
import { scriptScenarios } from "./scripts.mjs";

const code = await startVsCode({ vsixes: [buildVsix()] });
after(code.stop);

test("opening only the games' folder finds their three mistakes", async () => {
  await code.openFolder(copyOf(games));
  const problems = await shows(
    code.problems,
    /FAI_Human_Master\.d[^]*?slot-overwritten[^]*?Ln 21,/,
    /FAI_Human_Strong\.d[^]*?slot-overwritten[^]*?Ln 100,/,
    /FAI_Snapper\.d[^]*?slot-gap[^]*?Ln 28,/,
  );
  await shows(() => code.text('[id="status.problems"]'), /^\s*0\s+3\b/);
  assert.equal(await code.page.locator(".tab").count(), 0, problems);
});

layerScenarios(code.startIn);
cardScenarios(async (t, folder) => {
  const editor = await code.startIn(t, folder);
  // A file that is opened before this is decoded again, which moves the cursor for a moment.
  await eventually(() => assert(folderEncoding(folder)));
  return editor;
});
copyScenarios(code.startIn);
scriptScenarios(code.startIn);

/** Types a few letters, and takes the completion once it is the chosen one. */
async function take(typed, label) {
  await code.type(typed);
  await eventually(async () => {
    await code.page.keyboard.press("Escape");
    await code.page.keyboard.press("Control+Space");
    const chosen = code.page.locator(".suggest-widget.visible .focused", { hasText: label });
    await chosen.waitFor({ timeout: 5000 });
  });
  await code.page.keyboard.press("Enter");
}

/** Starts an NPC from a template, and leaves the cursor on a new last line of its body. */
async function startNpc(file, template, name) {
  await code.open({ file });
  await shows(() => code.status("mode"), /Daedalus/);
  await take(template, `new ${template}`);
  await shows(code.screen, /fight_tactic/);
  await code.type(name);
  for (const key of ["Escape", "Escape", "Control+End", "ArrowUp", "End", "Enter"]) {
    await code.page.keyboard.press(key);
  }
}

async function endLine(text) {
  await code.page.keyboard.press("Escape");
  await code.page.keyboard.press("End");
  await code.type(text);
  await code.page.keyboard.press("Escape");
}

test("an archer and a boss are added to Gothic 2 by completion and navigation alone", async () => {
  const folder = copyOf(`${games}/gothic2`);
  const content = `${folder}/Scripts/Content`;
  const archer = write(`${content}/Story/NPC/My_Archer.d`, "");
  const boss = write(`${content}/Story/NPC/Monster/MST_Zz_Boss.d`, "");
  const findings = run("check", folder, "--format=concise").stdout;
  await code.openFolder(folder);

  await startNpc(archer, "human", "My_Archer");
  await take("Equi", "EquipItem");
  await take(" (sel", "self");
  await take(", sld_bow", "ItRw_Sld_Bow");
  await endLine(";\n");
  await take("B_SetNpcV", "B_SetNpcVisual");
  await take(' (self, 0, "Hum_Head_Bald", 1, 1, itar_rang', "ITAR_RANGER_Addon");
  await endLine(";");

  await startNpc(boss, "monster", "My_Boss");
  await take("fight_t", "fight_tactic");
  await take(" = troll", "FAI_TROLL");
  await endLine(";\n");
  await take("prote", "protection");
  await take("[poi", "PROT_POINT");
  await endLine(" = 150;\n");
  await take("B_SetVisuals_Warg", "B_SetVisuals_Warg");
  await endLine(" ();");

  const shown = (name) =>
    JSON.parse(run("show", folder, "--npc", name, "--format=json").stdout).npcs[0];
  await eventually(async () => {
    await code.command("File: Save All");
    assert.match(read(boss), /B_SetVisuals_Warg \(\);/i);
  });
  assert.match(read(archer), /EquipItem \(self, ItRw_Sld_Bow\);[^]*1, 1, ITAR_RANGER_Addon\);/i);
  assert.equal(shown("My_Archer").protection.edge, 50);
  assert.equal(shown("My_Boss").protection.point, 150);
  // The template's tactic still stands above the troll's.
  const lines = run("check", folder, "--format=concise").stdout.split("\n");
  const added = lines.filter((line) => !findings.includes(line));
  assert.equal(added.length, 1, added.join("\n"));
  assert.match(added[0], /MST_Zz_Boss\.d.*hint\[tactic-overwritten\]/);

  await assertHover(code, place(boss, "My_Boss"), /FAI_TROLL/, /s_FistAttack/);
  await assertJump(
    code,
    place(archer, "ItRw_Sld_Bow"),
    place(`${content}/Items/IT_Ranged_Weapons.d`, "ItRw_Sld_Bow"),
  );
});
