// A day in the NPCs' scripts, in any editor. `start` gives a driver, for a test and the folder of its mod.
import { readdirSync } from "node:fs";
import { test } from "node:test";

import { copyOf, place, read, repository, write } from "../support/files.mjs";
import { assertHover, assertJump, assertSaved } from "./scenarios.mjs";

const boss = (line) => `instance Boss (C_Npc)\r\n{\r\n\t${line}\r\n};\r\n`;

/** Plain ASCII, so that no editor reads a file again while the test types. */
function plainMod() {
  const folder = copyOf(`${repository}/fixtures/gothic2`);
  for (const name of readdirSync(folder, { recursive: true })) {
    const file = `${folder}/${name}`;
    if (/\.(d|src|mds)$/i.test(name)) write(file, read(file).replace(/[^\0-~]/g, "e"));
  }
  return folder;
}

export function scriptScenarios(start) {
  test("in a content script, definition leads to an item, a helper, a field and a constant", async (t) => {
    const folder = plainMod();
    const editor = await start(t, folder);
    const at = (file, marked) => place(`${folder}/${file}`, marked);
    const [humans, helpers] = ["Story/NPC/Humans.d", "Story/NPC_Helpers.d"];
    await assertHover(editor, at(helpers, "ATR_STRENGTH"), /ATR_STRENGTH = 4/);
    for (const [from, to] of [
      [at(humans, "ItMw_Rapier"), at("Items/Weapons.d", "ItMw_Rapier")],
      [at(humans, "B_Dress"), at(helpers, "B_Dress")],
      [at(helpers, "slf.$0level"), at("_intern/Classes.d", "level")],
      [at(helpers, "ATR_STRENGTH"), at("_intern/Constants.d", "ATR_STRENGTH")],
    ]) {
      await assertJump(editor, from, to);
    }
  });

  test("in a content script, completion knows the place", async (t) => {
    const folder = plainMod();
    const cases = [
      ["EquipItem (self, It", "Mw_Ra", "EquipItem (self, ItMw_Rapier"],
      ["protection[P", "ROT_ED", "protection[PROT_EDGE"],
    ].map(([before, typed, after], index) => {
      const file = write(`${folder}/Story/NPC/Boss${index}.d`, boss(before));
      return { file, before, typed, after };
    });
    const editor = await start(t, folder);
    for (const { file, before, typed, after } of cases) {
      await assertHover(editor, place(file, "C_Npc"), /class C_Npc/);
      await editor.open(place(file, `${before.slice(0, -1)}$0${before.at(-1)}`));
      await editor.complete(typed);
      await assertSaved(editor, file, boss(after));
    }
  });
}
