// Whole mods, in any editor. `start` gives a driver, for a test and the folder of its mod.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";

import { copyOf, place, read, repository } from "../support/files.mjs";

import { eventually } from "../support/poll.mjs";
import { run } from "./drivers/environment.mjs";
import { assertFinding, assertHover, assertSaved } from "./scenarios.mjs";

const fixture = (name) => copyOf(`${repository}/fixtures/${name}`);

export function layerScenarios(start) {
  test("a stack of patches gives findings and hovers", async (t) => {
    const folder = fixture("redguard/stack");
    const editor = await start(t, folder);
    const damage = place(`${folder}/Mods/Easy Mode/INI Changes.txt`, "damage");
    await assertFinding(editor, damage, "patch-conflict");
    await assertHover(editor, damage, /Set by Easy Mode/);
    await assertHover(editor, place(`${folder}/Mod List.txt`, "Harder Guards"), /Easy Mode sets 3/);
  });
}

export function cardScenarios(start) {
  test("an unsaved edit to a prototype, a function, a weapon or a model changes the card", async (t) => {
    const folder = fixture("gothic2");
    const editor = await start(t, folder);
    const at = (file, marked) => place(`${folder}/${file}`, marked);
    const stalker = at("Story/NPC/Monsters.d", "Moor_Stalker_Young");
    const duelist = at("Story/NPC/Humans.d", "Sld_900_Duelist");

    for (const [npc, before, edited, after] of [
      [stalker, /\b120 hit points/, at("Story/NPC/Monsters.d", "_MAX] = $0120"), /1120 hit points/],
      [duelist, /\b300 hit points/, at("Story/NPC_Helpers.d", "100 * rank"), /3300 hit points/],
      [duelist, /damage 55/, at("Items/Weapons.d", "= $055"), /damage 155/],
      [
        duelist,
        /after 0\.20 s/,
        at("Anims/Overlays/Humans_1hST2.mds", '"$05 28 52"'),
        /after 0\.60 s/,
      ],
    ]) {
      await assertHover(editor, npc, before);
      await editor.open(edited);
      await editor.type("1");
      await assertHover(editor, npc, after);
    }
    await editor.save();
  });
}

/** Every file below a folder, with its bytes. */
function contents(folder) {
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`);
  return new Map(files.filter((file) => /\.(d|src|ini)$/i.test(file)).map((f) => [f, read(f)]));
}

/** Takes an action and saves, calls `check` until it passes, then undoes it all. */
async function actAndUndo(editor, folder, at, title, check) {
  const before = contents(folder);
  await editor.open(at);
  await editor.act(title);
  await eventually(async () => {
    await editor.save();
    check();
  });

  const changed = [...contents(folder)].filter(([file, text]) => text !== before.get(file));
  await editor.undo(changed.map(([file]) => file));
  for (const [file] of changed) {
    if (before.has(file)) await assertSaved(editor, file, before.get(file));
    // Neovim and Helix undo only text, and so leave a new file empty.
    else
      await eventually(async () => {
        await editor.save();
        assert.equal(fs.existsSync(file) ? read(file).trim() : "", "");
      });
  }
}

const shown = (...args) => JSON.parse(run("show", ...args, "--format=json").stdout);
const findings = (folder) => run("check", folder, "--format=concise").stdout;

export function copyScenarios(start) {
  test("an attack is copied to the next free number, and that is undone", async (t) => {
    const folder = fixture("redguard/clean");
    const at = place(`${folder}/COMBAT.INI`, "[attack04]");
    await actAndUndo(await start(t, folder), folder, at, "Copy to the next free attack", () => {
      const { attacks } = shown(folder);
      assert.equal(attacks.length, 90);
      assert.equal(attacks[89].damage, attacks[4].damage);
      assert.equal(findings(folder), "");
    });
  });
}
