// Whoever types a whole line and presses Enter gets that line and a new one.
import assert from "node:assert/strict";
import { test } from "node:test";

import { place, read, write } from "../../support/files.mjs";
import { eventually, shows } from "../../support/poll.mjs";
import { assertSaved, plainCopyOf } from "../scenarios.mjs";
import { code, openFiles } from "./window.mjs";

/** VS Code may also turn a tab into spaces. */
const withoutIndents = (text) => text.replace(/^[ \t]+/gm, "").replace(/ {2,}/g, "\t");

/** Gives what was saved. The editor adds indents, and a `}` below for each `{` that ends a line. */
async function assertTypes(file, typed) {
  await code.open({ file });
  await code.typeByHand(typed);
  await code.save();
  const saved = await shows(() => read(file), /\S/);
  const closers = "\n}".repeat(typed.match(/\{\n/g)?.length ?? 0);
  assert.equal(withoutIndents(saved), typed + closers);
  return saved;
}

/** A mod in which there is much to complete, with these files empty. */
async function openWithEmpty(fixture, ...names) {
  const folder = plainCopyOf(fixture);
  const files = names.map((name) => write(`${folder}/${name}`, ""));
  await code.openFolder(folder);
  return files;
}

test("Redguard's files are saved as they were typed", async () => {
  const [ini, patch, list] = await openWithEmpty(
    "redguard/stack",
    "Own/COMBAT.INI",
    "Mods/Guard Kick/INI Changes.txt",
    "Mod List.txt",
  );
  const mods = "false\tOld Test\ntrue\tGuard Kick\n";
  assert.equal(await assertTypes(list, mods), mods);
  await assertTypes(ini, "[attack00]\ntype=0\nanimation=13\ndefense = 2\n\n; type\narc=1\n");
  const lines = ["[attack01]", "type = 0", "attack01 = 4", "[taunt00]", "rtx_label ="];
  lines.push("[taunt01]", "rtx_label = kik1");
  const saved = await assertTypes(patch, `COMBAT.INI\n${lines.join("\n")}\n`);
  // The mod manager drops a line without an indent.
  assert.equal(saved, `COMBAT.INI\n  ${lines.join("\n  ")}\n  `);
});

test("Gothic's files are saved as they were typed", async () => {
  const [tactic, npc, list, model, settings] = await openWithEmpty(
    "gothic2",
    "FAI/FAI_Boss.d",
    "Story/NPC/Boss.d",
    "Gothic.src",
    "Anims/Boss.mds",
    "combat-ls.toml",
  );
  await assertTypes(list, "_intern\\*.d\nItems\\*.d\nStory\\NPC\\Boss.d\n");
  await assertTypes(
    tactic,
    "instance FA_MY_W_FOCUS_9 (C_FightAI)\n{\nmove[0] = 6;\nmove[1] =\nMOVE_RUN\n;\n};\n",
  );
  await assertTypes(
    npc,
    "instance Boss (C_Npc)\n{\nself.guild = 1\n;\nlevel\t=\t2;\nEquipItem (self, ItMw_Rapier);\n};\n",
  );
  await assertTypes(model, '// ModelTag\nModel ("Boss")\n// x\nModel\n');
  await assertTypes(settings, 'game = "gothic2"\n[rules]\n# a rule\n');
});

test("Enter takes no row of an open list that wasn't picked", async () => {
  const start = "[attack00]\n[attack01]\n";
  const folder = await openFiles({ "COMBAT.INI": start });
  const file = `${folder}/COMBAT.INI`;
  await code.open({ file, line: 3 });
  let typed = start;
  for (const line of ["defense = 2", "animation = 13", "type =", "elevation="]) {
    await code.type(line.replace(/\d+$/, ""));
    await shows(code.suggestions, /\w/);
    await code.typeByHand(`${/\d*$/.exec(line)[0]}\n`);
    typed += `${line}\n`;
  }
  await assertSaved(code, file, typed);
});

test("a picked key opens its values, and a typed one still wins over them", async () => {
  const folder = await openFiles({ "COMBAT.INI": "[attack00]\ntype = 0\n" });
  const file = `${folder}/COMBAT.INI`;
  await code.open({ file, line: 3 });
  await code.type("d");
  await shows(code.suggestions, /^damage/);
  await code.press("ArrowDown");
  await code.press("ArrowDown");
  await shows(() => code.text(".suggest-widget.visible .focused"), /^defense/);
  await code.press("Enter");
  await shows(code.suggestions, /low[^]*high/);
  await code.typeByHand("2\nelevation = ");
  await code.accept("above");
  await assertSaved(code, file, "[attack00]\ntype = 0\ndefense = 2\nelevation = 1");

  // A value that is there hides no other.
  await code.open(place(file, "type = 0$0"));
  await code.press("Control+Space");
  await shows(code.suggestions, /melee[^]*finishing/);
});

test("an NPC is made from a template and picked names", async () => {
  const [file] = await openWithEmpty("gothic2", "Story/NPC/Archer.d");
  await code.open({ file });
  await code.complete("human", "new human");
  await shows(code.screen, /fight_tactic/);
  await code.type("Archer");
  for (const key of ["Escape", "Escape", "Control+End", "ArrowUp", "End", "Enter"]) {
    await code.press(key);
  }
  await code.complete("Equi", "EquipItem");
  await code.typeByHand(" (self, hunting");
  await code.accept("ItRw_Hunting_Bow");
  await code.press("End");
  await code.type(";");
  await code.save();
  await eventually(() => assert.match(read(file), / EquipItem \(self, ItRw_Hunting_Bow\);\n};/));
  await code.open(place(file, "Archer"));
  await code.hover(/bow: ItRw_Hunting_Bow/);
});
