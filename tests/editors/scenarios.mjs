// What a modder does in any editor. `start` gives a driver, for a test and the folder of its mod.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";

import { copyOf, place, read, repository, temporaryFolder, write } from "../support/files.mjs";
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
  await editor.finding(new RegExp(rule));
}

export async function assertHover(editor, at, ...patterns) {
  await editor.open(at);
  return editor.hover(...patterns);
}

export function assertCursor(editor, { file, line }) {
  const expected = `${path.basename(file)}:${line}`;
  return eventually(async () => assert.equal(await editor.cursor(), expected));
}

export async function assertJump(editor, from, to) {
  await editor.open(from);
  await editor.jump();
  await assertCursor(editor, to);
}

/** Compares every byte, so that a damaged umlaut or line end fails too. */
export function assertBytes(file, expected) {
  return eventually(() => assert.equal(read(file), expected));
}

export async function assertSaved(editor, file, expected) {
  await editor.save();
  await assertBytes(file, expected);
}

/** Plain ASCII, so that no editor reads a file again. */
export function plainCopyOf(fixture) {
  const folder = copyOf(`${repository}/fixtures/${fixture}`);
  for (const name of fs.readdirSync(folder, { recursive: true })) {
    const file = `${folder}/${name}`;
    if (/\.(d|src|mds|ini|txt)$/i.test(name)) write(file, read(file).replace(/[^\0-~]/g, "e"));
  }
  return folder;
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

/** A move that gets `inert-move` only when the `engine` setting is `opengothic`. */
export function inertInOpenGothic(folder) {
  const text = "instance FA_MY_W_FOCUS_1 (C_FightAI)\n{\n\tmove[0] = MOVE_RUNBACK;\n};\n";
  return place(write(`${folder}/settings/FAI_Coward.d`, text), "MOVE_RUNBACK");
}

export function readingScenarios(start) {
  test("each kind of file is served, in any letter case", async (t) => {
    const fixtures = copyOf();
    const at = (file, marked) => place(`${fixtures}/${file}`, marked);
    write(`${fixtures}/case/Combat.Ini`, "[attack5]\ntype=0\n");
    write(`${fixtures}/case/list/fIGHT.sRC`, "absent.d\n");
    write(`${fixtures}/case/fai_lone.D`, read(`${fixtures}/${stalker}`));
    write(`${fixtures}/Autorun/Plugin.d`, "func void Twice () { var int a; a == 2; };\n");
    const editor = await start(t, fixtures);
    for (const [where, rule] of [
      [at(faultyIni, "attack01=$06"), "combo-past-cutoff"],
      [at(patch, "Damage"), "patch-case"],
      [at("installed/Ninja/Fierce_Tusker/Moves.d", "move[3]"), "slot-gap"],
      [at("Autorun/Plugin.d", "a == 2"), "no-effect"],
      [at("case/Combat.Ini", "attack5"), "misnumbered-section"],
      [at("case/list/fIGHT.sRC", "absent"), "missing-include"],
      [at("case/fai_lone.D", "move[3]"), "slot-gap"],
    ]) {
      await assertFinding(editor, where, rule);
    }
    await assertHover(editor, at("redguard/stack/Mod List.txt", "Harder Guards"), /Easy Mode sets/);
    await assertHover(editor, at("gothic1/Story/NPC/Monsters.d", "FAI_BONEWALKER"), /[Tt]actic 17/);
    const bonewalker = "gothic1/AI/FAI/FAI_Bonewalker.d";
    await assertHover(editor, at(bonewalker, "FA_MY_W_FOCUS_17"), /1\/2/, /1\/3/, /1\/6/);
    const declaration = at("gothic1/_Intern/FIGHT.D", "class C_FightAI");
    await assertJump(editor, at(bonewalker, "C_FightAI"), declaration);
  });

  test("inlay hints show, and a card follows an unsaved script and model", async (t) => {
    const folder = plainCopyOf("gothic2");
    const at = (file, marked) => place(`${folder}/${file}`, marked);
    const editor = await start(t, folder);
    await editor.open(at("FAI/FAI_Moor_Stalker.d", "FA_MY_W_FOCUS_12"));
    await shows(editor.screen, /1\/3|33%/);
    for (const edited of [
      at("Items/Weapons.d", "= $055"),
      at("Anims/Overlays/Humans_1hST2.mds", '"$05 28 52"'),
    ]) {
      await editor.open(edited);
      await editor.type("1");
    }
    const duelist = at("Story/NPC/Humans.d", "Sld_900_Duelist");
    await assertHover(editor, duelist, /damage 155/, /after 0\.60 s/);
  });

  test("a card follows an unsaved formula, and the difficulty", async (t) => {
    // Helix knows a script by its folder alone.
    const folder = `${temporaryFolder()}/Scripts/Content`;
    fs.cpSync(plainCopyOf("own-damage"), folder, { recursive: true });
    const at = (file, marked) => place(`${folder}/${file}`, marked);
    const editor = await start(t, folder);
    const boar = at("Npcs.d", "Boar (");
    await assertHover(editor, boar, /150 hit points/, /48 damage, or 96 at 25%/);
    await editor.open(at("Damage.d", "*= $02"));
    await editor.type("1");
    await assertHover(editor, boar, /48 damage, or 576 at 25%/);
    const settings = `${folder}/combat-ls.toml`;
    write(settings, read(settings).replace("Difficulty = 1", "Difficulty = 2"));
    await assertHover(editor, boar, /200 hit points/);
  });
}

const ini = (line) => `; Größe\r\n[attack00]\r\ntype=0\r\n${line}\r\n`;
const script = (line) =>
  `// Größe\r\ninstance FA_MY_W_FOCUS_1 (C_FightAI)\r\n{\r\n\t${line}\r\n};\r\n`;

export function editingScenarios(start) {
  test("a completion and a quick fix change nothing else, in both games", async (t) => {
    const folder = temporaryFolder();
    const marked = (name, text) => place(write(`${folder}/${name}`, text.replace("$0", "")), text);
    const value = marked("a/COMBAT.INI", ini("elevation$0="));
    const move = marked("a/FAI_Edit.d", script("move[0] = $0M"));
    const key = marked("b/COMBAT.INI", ini("$0elevaton=1"));
    const slot = marked("b/FAI_Edit.d", script("$0move[1] = MOVE_RUN;"));
    const editor = await start(t, folder);

    for (const [at, typed, label, after] of [
      [value, "abo", "above", ini("elevation=1")],
      [move, "OVE_JU", "MOVE_JUMPBACK", script("move[0] = MOVE_JUMPBACK")],
    ]) {
      await editor.open(at);
      await editor.complete(typed, label);
      await assertSaved(editor, at.file, after);
    }
    for (const [at, rule, title, shown, after] of [
      [key, "unknown-key", "Change to", /elevation=1/, ini("elevation=1")],
      [slot, "slot-gap", "Close the gap", /move\[0]/, script("move[0] = MOVE_RUN;")],
    ]) {
      await assertFinding(editor, at, rule);
      await editor.act(title);
      await shows(editor.screen, shown);
      await assertSaved(editor, at.file, after);
    }
  });
}

/** For an editor in a terminal, with its list of completions set to open by itself. */
export function typingScenarios(start) {
  for (const [name, before, opening, rest, listed] of [
    ["COMBAT.INI", "[attack00]\n", "defense = ", "2", /high/],
    ["FAI_Typed.d", "instance FA_MY_W_FOCUS_1 (C_FightAI) {\n", "move[0] = ", "6", /MOVE_RUN/],
  ]) {
    test(`${name}: Enter keeps a line that was typed under an open list`, async (t) => {
      const folder = temporaryFolder();
      const file = write(`${folder}/${name}`, `${before}\n`);
      const editor = await start(t, folder);
      await editor.open({ file, line: 2 });
      await editor.typeUnderList(opening, listed, `${rest}\nx`);
      await editor.save();
      const lines = () => read(file).replace(/^[ \t]+/gm, "");
      await eventually(() => assert.equal(lines(), `${before}${opening}${rest}\nx\n`));
    });
  }
}

/** Every script below a folder, with its bytes. */
export function contents(folder) {
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`);
  return new Map(files.filter((file) => /\.(d|src|ini)$/i.test(file)).map((f) => [f, read(f)]));
}

/** Neovim and Helix undo in one file at a time, and leave a new file empty. */
export function copyScenarios(start) {
  test("a copy of a tactic reaches two files, and is undone in each", async (t) => {
    const folder = copyOf(`${repository}/fixtures/gothic1`);
    const before = contents(folder);
    const constants = `${folder}/AI/AI_Intern/AI_Constants.d`;
    const copy = `${folder}/AI/FAI/FAI_BONEWALKER_Copy.d`;
    const editor = await start(t, folder);
    await editor.open(place(`${folder}/AI/FAI/FAI_Bonewalker.d`, "FA_MY_W_FOCUS_17"));
    await editor.act("Copy to a new tactic");
    await editor.saveChange(2);
    await shows(() => read(copy), /FA_MY_W_FOCUS_/);
    await shows(() => read(constants), /FAI_BONEWALKER_COPY/);

    await editor.undo([constants, copy]);
    await editor.save();
    await assertBytes(constants, before.get(constants));
    await shows(() => read(copy), /^\s*$/);
  });
}
