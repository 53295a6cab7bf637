// What a modder does in any editor. `start` gives a driver; `fixtures` gives a folder to work in.
import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";

import { place, read, write } from "../support/files.mjs";
import { eventually, shows } from "../support/poll.mjs";

export const faultyIni = "redguard/faulty/COMBAT.INI";
export const patch = "redguard/manager/Mods/Harder Guards/INI Changes.txt";
export const stalker = "gothic2/FAI/FAI_Moor_Stalker.d";

/** Each kind of file, with words from its first screen that must differ in colour. */
export const differentlyColoured = [
  [faultyIni, "small", "node_timer", "120"],
  [patch, "real", "max_range", "45000"],
  [stalker, "circles", "instance", "MOVE_JUMPBACK"],
  ["gothic2/Fight.src", "written", "_INTERN"],
];

export async function assertFinding(editor, at, rule) {
  await editor.open(at);
  await shows(editor.findings, new RegExp(rule));
}

export async function assertHover(editor, at, ...patterns) {
  await editor.open(at);
  await shows(editor.hover, ...patterns);
}

export async function assertJump(editor, from, to) {
  await editor.open(from);
  await editor.jump();
  const expected = `${path.basename(to.file)}:${to.line}`;
  await eventually(async () => assert.equal(await editor.cursor(), expected));
}

/** Compares every byte, so that a damaged umlaut or line end fails too. */
export function assertSaved(editor, file, expected) {
  return eventually(async () => {
    await editor.save();
    assert.equal(read(file), expected);
  });
}

/** Another program's files, with text that would get findings in ours. */
export function unrelatedFiles(folder) {
  const program = Buffer.from("// Łowca\nmodule fight;\nvoid main() {}\n").toString("latin1");
  const programs = [
    "source/fight.d",
    "src/fai_utils.d",
    "scripts/content/build.d",
    "fai_tools/src/main.d",
  ];
  return {
    ini: write(`${folder}/other/System.ini`, "[attack5]\ndamage=lots\n"),
    programs: programs.map((name) => write(`${folder}/other/${name}`, program)),
  };
}

export function readingScenarios(start, fixtures) {
  const at = (file, marked) => place(`${fixtures}/${file}`, marked);

  test("COMBAT.INI: a finding, a hover and a jump", async (t) => {
    const editor = await start(t);
    const step = at(faultyIni, "attack01=$06");
    await assertFinding(editor, step, "combo-past-cutoff");
    await assertHover(editor, at(faultyIni, "animation=$05"), /\b102\b/);
    await assertJump(editor, step, at(faultyIni, "[attack06]"));
  });

  test("Fight AI: a finding, a hover and a jump", async (t) => {
    const editor = await start(t);
    await assertFinding(editor, at(stalker, "move[3]"), "slot-gap");
    const bonewalker = "gothic1/AI/FAI/FAI_Bonewalker.d";
    await assertHover(editor, at(bonewalker, "FA_MY_W_FOCUS_17"), /1\/2/, /1\/3/, /1\/6/);
    const declaration = at("gothic1/_Intern/FIGHT.D", "class C_FightAI");
    await assertJump(editor, at(bonewalker, "C_FightAI"), declaration);
  });

  test("INI Changes.txt is checked", async (t) => {
    await assertFinding(await start(t), at(patch, "Damage"), "patch-case");
  });

  test("a content script gets its tactic's odds", async (t) => {
    const use = at("gothic1/Story/NPC/Monsters.d", "FAI_BONEWALKER");
    await assertHover(await start(t), use, /[Tt]actic 17/);
  });

  test("the documented set-up shows inlay hints", async (t) => {
    const editor = await start(t);
    const text = "instance FA_MY_W_FOCUS_1 (C_FightAI)\n{\n\tmove[0] = 6;\n\tmove[1] = 19;\n};\n";
    await assertHover(editor, place(write(`${fixtures}/hints/FAI_Hints.d`, text), "FA_MY"), /1\/2/);
    await editor.open(place(`${fixtures}/hints/FAI_Hints.d`, "};"));
    await shows(editor.screen, /1\/2|50%/);
  });

  test("file names may be in any letter case", async (t) => {
    const editor = await start(t);
    const ini = write(`${fixtures}/case/Combat.Ini`, "[attack5]\ntype=0\n");
    await assertFinding(editor, place(ini, "attack5"), "misnumbered-section");
    const list = write(`${fixtures}/case/list/fIGHT.sRC`, "absent.d\n");
    await assertFinding(editor, place(list, "absent"), "missing-include");
    const lone = write(`${fixtures}/case/fai_lone.D`, read(`${fixtures}/${stalker}`));
    await assertFinding(editor, place(lone, "move[3]"), "slot-gap");
  });
}

const ini = (line) => `; Größe\r\n[attack00]\r\ntype=0\r\n${line}\r\n`;
const script = (line) =>
  `// Größe\r\ninstance FA_MY_W_FOCUS_1 (C_FightAI)\r\n{\r\n\t${line}\r\n};\r\n`;

export function editingScenarios(start, fixtures) {
  for (const [name, before, typed, after] of [
    ["COMBAT.INI", ini("elevation$0="), "abo", ini("elevation=1")],
    ["FAI_Edit.d", script("move[0] = $0M"), "OVE_JU", script("move[0] = MOVE_JUMPBACK")],
  ]) {
    test(`${name}: a completion`, async (t) => {
      const editor = await start(t);
      const file = write(`${fixtures}/completion/${name}`, before.replace("$0", ""));
      await editor.open(place(file, before));
      await editor.complete(typed);
      await assertSaved(editor, file, after);
    });
  }

  for (const [name, before, rule, after] of [
    ["COMBAT.INI", ini("$0elevaton=1"), "unknown-key", ini("elevation=1")],
    ["FAI_Edit.d", script("$0move[1] = MOVE_RUN;"), "slot-gap", script("move[0] = MOVE_RUN;")],
  ]) {
    test(`${name}: a quick fix`, async (t) => {
      const editor = await start(t);
      const file = write(`${fixtures}/fix/${name}`, before.replace("$0", ""));
      await assertFinding(editor, place(file, before), rule);
      await editor.fix();
      await assertSaved(editor, file, after);
    });
  }
}

/** A move that gets `inert-move` only when the `engine` setting is `opengothic`. */
export function inertInOpenGothic(folder) {
  const text = "instance FA_MY_W_FOCUS_1 (C_FightAI)\n{\n\tmove[0] = MOVE_RUNBACK;\n};\n";
  return place(write(`${folder}/settings/FAI_Coward.d`, text), "MOVE_RUNBACK");
}
