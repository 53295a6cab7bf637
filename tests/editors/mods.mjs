// Whole mods, in any editor. `start` gives a driver, for a test and the folder of its mod.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";

import { copyOf, place, read, repository, write } from "../support/files.mjs";

import { games } from "../support/games.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { run } from "./drivers/environment.mjs";
import { assertFinding, assertHover, assertSaved } from "./scenarios.mjs";

const fixture = (name) => copyOf(`${repository}/fixtures/${name}`);

export function layerScenarios(start) {
  test("a mod of content scripts alone gives findings and hovers", async (t) => {
    const folder = fixture("installed");
    const editor = await start(t, folder);
    const content = `${folder}/_work/Data/Scripts/Content`;
    await assertHover(
      editor,
      place(`${content}/Story/Monsters.d`, "instance $0Tusker"),
      /level 32/,
      /whirl attack/,
    );
    await assertFinding(
      editor,
      place(`${content}/Constants.d`, "FAI_BOG_WRAITH"),
      "undefined-tactic",
    );
  });

  test("a Ninja patch gives findings and hovers", async (t) => {
    const folder = fixture("installed");
    const editor = await start(t, folder);
    const moves = `${folder}/Ninja/Fierce_Tusker/Moves.d`;
    await assertFinding(editor, place(moves, "move[3]"), "slot-gap");
    await assertHover(editor, place(moves, "FA_ENEMY_PREHIT_33"), /Replaces the one in FIGHT\.DAT/);
  });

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
  test("an edit to a bow, a spell's constant or a hero changes the card", async (t) => {
    const folder = fixture("gothic2");
    const at = (file, marked) => place(`${folder}/${file}`, marked);
    const settings = `${folder}/combat-ls.toml`;
    write(settings, `against = "veteran"\n${read(settings)}`);
    const editor = await start(t, folder);
    const archer = at("Story/NPC/Humans.d", "Bdt_901_Duelist");
    const mage = at("Story/NPC/Humans.d", "Vlk_902_Hedge_Mage");

    for (const [npc, before, edited, after] of [
      [archer, /damage 35/, at("Items/Weapons.d", "= $035"), /damage 135/],
      [mage, /\b25 \(magic\)/, at("AI/Spells.d", "= $025"), /125 \(magic\) +2 hits/],
    ]) {
      await assertHover(editor, npc, before);
      await editor.open(edited);
      await editor.type("1");
      await assertHover(editor, npc, after);
    }
    write(settings, read(settings).replace("hitpoints = 200", "hitpoints = 1000"));
    await eventually(async () => {
      // An open hover keeps its text, so the cursor leaves it first.
      await editor.open(archer);
      await editor.open(mage);
      await eventually(async () => assert.match(await editor.hover(), /magic\) +8 hits/), 5000);
    });
    await editor.save();
  });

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

/** Makes a change and saves, calls `check` until it passes, then undoes it all. */
export async function changeAndUndo(editor, folder, change, check) {
  const before = contents(folder);
  await change();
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

function actAndUndo(editor, folder, at, title, check) {
  const act = async () => {
    await editor.open(at);
    await editor.act(title);
  };
  return changeAndUndo(editor, folder, act, check);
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

  test("a tactic is renumbered though Gothic.src ends in NUL bytes, and that is undone", async (t) => {
    const folder = fixture("gothic2");
    write(`${folder}/Gothic.src`, `${read(`${folder}/Gothic.src`).trimEnd()}\0\0\0`);
    const editor = await start(t, folder);
    const [tusker, constants] = ["FAI/FAI_Tusker.d", "AI/AI_Intern/AI_Constants.d"];
    const renumber = async () => {
      await assertHover(editor, place(`${folder}/${tusker}`, "FOCUS_3$03"), /Used by Tusker/);
      await editor.rename("34");
      await shows(editor.screen, /FOCUS_34/);
    };
    await changeAndUndo(editor, folder, renumber, () => {
      assert.match(read(`${folder}/${constants}`), /FAI_TUSKER\s*= 34/);
      assert.match(read(`${folder}/${tusker}`), /FOCUS_34/);
    });
  });

  test("a mage of Gothic 1 gets no copy that would take his spells", async (t) => {
    const folder = copyOf(`${games}/gothic1`);
    const before = contents(folder);
    const corristo = [...before.keys()].find((file) => /\/KDF_402_Corristo\.d$/i.test(file));
    const editor = await start(t, folder);
    await editor.open(place(corristo, "KDF_402_Corristo"));
    await editor.act("Give it its own copy");
    await shows(editor.messages, /No copy is made/);
    await editor.save();
    assert.deepEqual(contents(folder), before);
  });

  for (const [title, file, marked, users] of [
    ["Copy to a new tactic", "FAI/FAI_Wolf.d", "FA_ENEMY_PREHIT_22", []],
    ["Give it its own copy", "Story/NPC/Monster/MST_Wolf.d", "INSTANCE $0Wolf", ["Wolf"]],
  ]) {
    test(`"${title}" works on the whole of Gothic 2, and is undone`, async (t) => {
      const folder = copyOf(`${games}/gothic2`);
      const before = { ...shown(folder), findings: findings(folder) };
      const numbers = before.tactics.map(({ index }) => index);
      const wolf = before.tactics.find(({ index }) => index === 22);
      const at = place(`${folder}/Scripts/Content/${file}`, marked);
      const editor = await start(t, folder);
      await actAndUndo(editor, folder, at, title, () => {
        const { tactics, npcs } = shown(folder);
        const copy = tactics.find(({ index }) => !numbers.includes(index));
        assert.deepEqual(copy.situations, wolf.situations);
        assert.equal(copy.names.length, 1);
        const moved = npcs.filter((npc, index) => npc.tactic !== before.npcs[index].tactic);
        assert.deepEqual(
          moved.map(({ name, tactic }) => [name, tactic]),
          users.map((name) => [name, copy.index]),
        );
        assert.equal(findings(folder), before.findings);
      });
      assert.equal(findings(folder), before.findings);
    });
  }
}
