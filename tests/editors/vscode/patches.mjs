// Writing a Redguard mod, where one wrong indent makes the mod manager drop lines.
import assert from "node:assert/strict";
import { test } from "node:test";

import { copyOf, place, read, repository, write } from "../../support/files.mjs";
import { eventually, shows } from "../../support/poll.mjs";
import { run } from "../drivers/environment.mjs";
import { assertFinding, assertHover, assertSaved, plainCopyOf } from "../scenarios.mjs";
import { code, openFiles } from "./window.mjs";

const patch = "COMBAT.INI\n  [attack01]\n  damage = 1\n force = 2\n\n  arc = 3\n";

async function openPatch() {
  const folder = await openFiles({ "INI Changes.txt": patch });
  return `${folder}/INI Changes.txt`;
}

/** Presses a key, and waits for the text that it must lead to before it saves that. */
async function assertGives(key, file, expected) {
  await code.press(key);
  const shown = expected.split("\n").map((line) => line.trimEnd());
  await eventually(async () => assert.deepEqual(await code.lines(), shown));
  await assertSaved(code, file, expected);
  await code.allSaved();
}

test("Ctrl+/ keeps a comment out of the first column, and so do Undo and Redo", async () => {
  const file = await openPatch();
  for (const [line, before, after] of [
    [5, "2\n\n", "2\n  ; \n"],
    [4, "\n force", "\n ; force"],
    [3, "  damage", "  ; damage"],
  ]) {
    await code.open({ file, line });
    await assertGives("Control+/", file, patch.replace(before, after));
    await assertGives("Control+z", file, patch);
    await assertGives("Control+y", file, patch.replace(before, after));
    await assertGives("Control+z", file, patch);
  }
});

test("Ctrl+/ twice on a whole patch gives it back as it was", async () => {
  const file = await openPatch();
  await code.open({ file });
  await code.press("Control+a");
  const commented = "; COMBAT.INI\n  ; [attack01]\n  ; damage = 1\n ; force = 2\n\n  ; arc = 3\n";
  await assertGives("Control+/", file, commented);
  await assertGives("Control+/", file, patch);
});

test("a mod is made from nothing, by completion and quick fixes alone", async () => {
  const folder = plainCopyOf("redguard/stack");
  const list = `${folder}/Mod List.txt`;
  const mine = write(`${folder}/Mods/Mine/INI Changes.txt`, "");
  await code.openFolder(folder);

  await code.open({ file: mine });
  await code.complete("COM", "COMBAT.INI");
  await code.complete("[04", "[attack04]");
  await code.complete("dam", "damage");
  await code.typeByHand("11");
  await code.save();
  await code.open({ file: list });
  await assertFinding(code, { file: mine }, "unlisted-mod");
  await code.act("Add Mine to Mod List.txt");
  await code.saveChange(1);
  await shows(() => read(list), /true\tMine/);

  await code.open(place(mine, "11$0"));
  await code.typeByHand("\n[tau");
  await code.accept("[taunt03]");
  // The second stop of the template is the label.
  await code.press("Tab");
  await code.typeByHand("boot");
  await code.press("Control+Space");
  await code.accept("kik1");
  await code.press("Control+End");
  await code.typeByHand("\n");
  // In the first column, as on any line that was left empty.
  await code.press("Shift+Home");
  await code.typeByHand("[misc]\nnode_timer = 60");
  await code.save();
  await shows(() => read(mine), /\n\[misc]\nnode_timer = 60/);

  await code.open({ file: list });
  await code.open(place(mine, "[misc]"));
  await code.act("Indent 2 lines");
  await code.save();
  await shows(() => read(mine), /rtx_label = kik1\n {2}\[misc]\n {2}node_timer = 60/);

  const { attacks, taunts, misc } = JSON.parse(run("show", list, "--format=json").stdout);
  assert.equal(attacks[4].damage, 11);
  assert.equal(taunts.at(-1).subtitle, "Mind my boot!");
  assert.equal(misc.node_timer, 60);
});

test("Ctrl+/ on a header is offered back, once", async () => {
  const folder = plainCopyOf("redguard/stack");
  const file = `${folder}/Mods/Guard Kick/INI Changes.txt`;
  const before = read(file);
  await code.openFolder(folder);
  await code.open(place(file, "[taunt"));
  await code.press("Control+/");
  await code.save();
  await shows(() => read(file), /; \[taunt/);
  await assertFinding(code, place(file, "; $0[taunt"), "patch-lost-header");
  await code.listActions("Put the header");
  assert.equal((await code.text(".action-widget .action")).match(/Put the header/g).length, 1);
  await code.takeAction("Put the header");
  await assertSaved(code, file, before);
});

test("a quicker attack and a longer combo show in the hover and the release notes", async () => {
  const folder = copyOf(`${repository}/fixtures/redguard/arena`);
  const file = `${folder}/Mods/Mine/INI Changes.txt`;
  await code.openFolder(folder);
  for (const [key, typed] of [
    ["first_collide_frame = $0", "2"],
    ["num_attacks = $0", "3\nattack02 = 8"],
  ]) {
    await code.open(place(file, key));
    await code.press("Shift+End");
    await code.typeByHand(typed);
  }
  await code.save();
  await shows(() => read(file), /attack02 = 8/);
  await assertHover(code, place(file, "attack09"), /frames 2 to 3/, /TROLL[^]*to punish/);
  await assertHover(code, place(file, "attack07"), /combo of 3, damage 18/);
  const notes = run("diff", `${folder}/backup`, folder, "--format=markdown").stdout;
  assert.match(notes, /GUARD now does 7\.5 damage a pick/);
  assert.match(notes, /TROLL now uses his single attack to punish/);
});
