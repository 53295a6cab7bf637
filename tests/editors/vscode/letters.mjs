import assert from "node:assert/strict";
import { existsSync, renameSync } from "node:fs";
import { test } from "node:test";

import { place, read, temporaryFolder, write } from "../../support/files.mjs";
import { eventually, shows } from "../../support/poll.mjs";
import { run } from "../drivers/environment.mjs";
import { folderEncoding } from "../drivers/vscode.mjs";
import { inUtf8, letterScenarios, modWith, samples } from "../letters.mjs";
import { assertBytes, assertFinding, assertHover, assertSaved } from "../scenarios.mjs";
import { code, configureUser, start } from "./window.mjs";

const polish = "\x8fle \x8dava \xb3\xf3d\x9f";
const question = /Which language is this mod in/;
const { messages, screen } = code;
const encoding = () => code.status("encoding");

async function answer(language) {
  await code.command("Notifications: Show Notifications");
  await code.page.getByRole("button", { name: "Choose Language" }).first().click();
  await code.page.locator(".quick-input-list .monaco-list-row", { hasText: language }).click();
}

async function assertFolderEncoding(folder, expected) {
  await eventually(() => assert.equal(folderEncoding(folder), expected));
  await code.ready();
}

async function replaceInFiles(old, replacement) {
  await code.command("Search: Replace in Files");
  await code.page.locator(".search-view .replace-input textarea").fill(replacement);
  const search = code.page.locator(".search-view .search-container textarea");
  await search.fill(old);
  await search.press("Enter");
  const found = code.page.locator(".search-view .monaco-list-row .findInFileMatch");
  await found.filter({ hasText: old }).waitFor();
  await shows(() => code.text(".search-view .messages"), /1 result in 1 file/);
  await search.press("Control+Alt+Enter");
  await code.page.locator(".monaco-dialog-box").getByRole("button", { name: "Replace" }).click();
}

// The extension tells only UTF-8 from the rest, until it gets an answer.
letterScenarios(start, ["Windows-1250", "UTF-8"]);

test("listing a refactoring opens no file, so a rename still leaves an uncertain line alone", async () => {
  const { folder, constants, tusker } = modWith(samples["UTF-8"]);
  const before = read(constants);
  await code.openFolder(folder);
  await code.open(place(tusker, "FOCUS_3$03"));
  await code.listActions("Copy to a new tactic");
  await code.press("Escape");
  await code.rename("34");
  await shows(messages, /Numbers\.d has letters .* on line 2/);
  assert.equal(read(constants), before);

  // A mod that is all UTF-8 needs no setting.
  await replaceInFiles("FAI_TUSKER =", "FAI_BOAR =");
  await assertBytes(constants, before.replace("TUSKER", "BOAR"));
  assert(!existsSync(`${folder}/.vscode`));
});

test("with no answer, or a wrong one, Replace in Files changes no other byte", async () => {
  const { folder, constants, limits, tusker } = modWith(samples["Windows-1250"]);
  const before = new Map([constants, limits, tusker].map((file) => [file, read(file)]));
  await code.openFolder(folder);
  await shows(messages, question);
  await replaceInFiles("FAI_TUSKER =", "FAI_BOAR =");
  await assertBytes(constants, before.get(constants).replace("TUSKER", "BOAR"));

  await answer("German");
  await assertBytes(`${folder}/combat-ls.toml`, 'encoding = "windows-1252"\n');
  await replaceInFiles("= 50", "= 70");
  await assertBytes(limits, before.get(limits).replace("= 50", "= 70"));
  await code.open({ file: tusker });
  await code.type("/");
  await assertSaved(code, tusker, `/${before.get(tusker)}`);
});

test("the answer holds for open and closed scripts, the server and the command line", async () => {
  const { folder, constants, tusker } = modWith(polish);
  const settings = write(`${folder}/combat-ls.toml`, '[rules]\r\nidle-situation = "off"\r\n');
  const [before, rules] = [read(constants), read(settings)];
  await code.openFolder(folder);
  await code.open({ file: tusker });
  await answer("Polish");
  await shows(screen, /Źle Ťava łódź/);
  await assertBytes(settings, `encoding = "windows-1250"\r\n${rules}`);
  await assertFolderEncoding(folder, "windows1250");

  await replaceInFiles("łódź */ const int FAI", "żółw */ const int FAI");
  await assertBytes(constants, before.replace("\xb3\xf3d\x9f */", "\xbf\xf3\xb3w */"));

  write(`${folder}/Fight.src`, `${read(`${folder}/Fight.src`)}\xb3\xf3d\x9f.d\r\n`);
  await code.showProblems();
  await shows(code.problems, /łódź\.d/);
  assert.match(run("check", folder).stdout, /łódź\.d/);

  await code.openFolder(folder);
  await code.open({ file: constants });
  await shows(screen, /Źle Ťava żółw/);
  assert.equal(await messages(), "");

  await code.type("я");
  await code.save();
  await shows(messages, /"я" on line 1 of Numbers\.d is saved as "\?"/);
});

test("a UTF-8 script stays UTF-8 after the answer, whether it was open or closed", async () => {
  const { folder, late, limits, tusker } = modWith("W\xf6lfe");
  for (const file of [late, limits]) write(file, inUtf8(read(file)));
  await code.openFolder(folder);
  await code.open({ file: late });
  await answer("German");
  await assertBytes(`${folder}/combat-ls.toml`, 'encoding = "windows-1252"\n');
  await code.ready();
  const closed = read(limits);
  await replaceInFiles("= 50;", "= 50; /* ö */");
  await assertBytes(limits, closed.replace("= 50;", inUtf8("= 50; /* ö */")));
  for (const [file, name, typed] of [
    [late, /^UTF-8$/, inUtf8("ä")],
    [limits, /^UTF-8$/, inUtf8("ä")],
    [tusker, /1252/, "ä"],
  ]) {
    const before = read(file);
    await code.open({ file });
    await shows(encoding, name);
    await shows(screen, /^\/\/ Wölfe/m);
    await code.open({ file, column: 4 });
    await code.type("ä");
    await assertSaved(code, file, before.replace("// ", `// ${typed}`));
  }
});

const arriving = 'const string NAME = "Łowca Ń"; const int OLD = 1;\r\n';

test("Replace in Files keeps a UTF-8 script that arrives in a Polish mod", async () => {
  const { folder } = modWith(polish);
  write(`${folder}/combat-ls.toml`, 'encoding = "windows-1250"\n');
  await code.openFolder(folder);
  await assertFolderEncoding(folder, "windows1250");
  const file = write(`${folder}/Story/Pulled.d`, inUtf8(arriving));
  await assertFolderEncoding(folder, "iso88591");
  await replaceInFiles("OLD", "ŻÓŁW");
  await assertBytes(file, inUtf8(arriving.replace("OLD", "ŻÓŁW")));
});

test("it keeps a Polish script that arrives, with its folder, in a UTF-8 mod", async () => {
  const { folder } = modWith(samples["UTF-8"]);
  await code.openFolder(folder);
  const [outside, text] = [temporaryFolder(), `// ${polish}\r\nconst int OLD = 1;\r\n`];
  write(`${outside}/Pulled.d`, text);
  renameSync(outside, `${folder}/New`);
  await assertFolderEncoding(folder, "iso88591");
  await replaceInFiles("OLD", "NEW");
  await assertBytes(`${folder}/New/Pulled.d`, text.replace("OLD", "NEW"));
});

test("letters that are typed before the answer are saved right, and then look right", async () => {
  const { folder, tusker, late, limits } = modWith("\xb3\xf3d\x9f");
  const before = new Map([tusker, late, limits].map((file) => [file, read(file)]));
  const withWord = (file, word) => before.get(file).replace("// ", `// ${word}`);
  await code.openFolder(folder);
  for (const [file, typed, saved] of [
    [late, "Волк", "\xc2\xee\xeb\xea"],
    [tusker, "żółw", "\xbf\xf3\xb3w"],
  ]) {
    await code.open({ file, column: 4 });
    await code.type(typed);
    await assertSaved(code, file, withWord(file, saved));
  }
  await code.listsMessage(/Your "ż" is saved, but it looks wrong until you choose/);

  // Right beside misread letters, and still unsaved at the answer.
  await code.open({ file: limits, column: 4 });
  await code.type("ą");
  await answer("Polish");
  await shows(encoding, /1250/);
  await shows(screen, /\/\/ ąłódź/);
  await code.ready();
  await assertSaved(code, limits, withWord(limits, "\xb9"));
  await code.open({ file: tusker });
  await shows(screen, /\/\/ żółwłódź/);
});

test("the first letter typed into a plain ASCII mod brings the question", async () => {
  const { folder, tusker } = modWith("plain");
  const before = read(tusker);
  await code.openFolder(folder);
  await code.open(place(tusker, "plain"));
  await code.type("я");
  await shows(messages, question);
  await answer("Russian");
  await shows(encoding, /1251/);
  await shows(screen, /яplain/);
  await code.ready();
  await assertSaved(code, tusker, before.replace("plain", "\xffplain"));
});

test("UTF-8 scripts are read as such beside model scripts that aren't", async () => {
  const { folder, constants, tusker } = modWith("plain");
  const npc = 'class C_Npc { var string name; };\r\ninstance Bug (C_Npc) { name = "Feldräuber"; };';
  const bug = write(`${folder}/Story/Bug.d`, inUtf8(npc));
  write(`${folder}/Gothic.src`, "Story\\*.d\r\n");
  const model = write(`${folder}/Anims/Bug.mds`, '// K\xe4fer\r\nModel ("OLD") {}\r\n');
  write(constants, `${read(constants)}func void Place () { Wld_InsertNpc (Bug, "A"); };\r\n`);
  await code.openFolder(folder);
  await assertHover(code, place(constants, "(B$0ug"), /Feldräuber/);
  assert.doesNotMatch(await messages(), question);

  const before = read(tusker);
  await code.open(place(tusker, "plain"));
  await code.type("ä");
  await assertSaved(code, tusker, before.replace("plain", inUtf8("äplain")));
  await replaceInFiles("OLD", "NEW");
  await assertBytes(model, '// K\xe4fer\r\nModel ("NEW") {}\r\n');
  assert.equal(read(bug), inUtf8(npc));
});

test("a lone file keeps its bytes, though typing goes on while its letters are read again", async () => {
  const { constants } = modWith(samples["Windows-1250"]);
  const before = read(constants);
  await code.openAlone(constants);
  const deadline = Date.now() + 60_000;
  do {
    assert(Date.now() < deadline, "The file is never read again");
    await code.page.keyboard.type("~~~~~", { delay: 20 });
  } while (!/8859-1/.test(await encoding()));
  await code.ready(constants);
  await code.type("~");
  await code.save();
  await shows(() => read(constants), /~/);
  assert.equal(read(constants).replaceAll("~", ""), before);
});

test("the user's own files.encoding wins, and the server follows it", async (t) => {
  await configureUser(t, { "files.encoding": "windows1250" });
  const { folder, tusker } = modWith(polish);
  write(`${folder}/Fight.src`, `${read(`${folder}/Fight.src`)}\xb3\xf3d\x9f.d\r\n`);
  await code.openFolder(folder);
  await code.showProblems();
  await shows(code.problems, /łódź\.d/);
  await code.open({ file: tusker });
  await shows(screen, /Źle Ťava łódź/);
  assert.doesNotMatch(await messages(), question);
  assert(!existsSync(`${folder}/.vscode`));
});

test("a mod that is moved into an open folder is protected once a script is opened", async () => {
  const folder = temporaryFolder();
  write(`${folder}/notes.txt`, "Nothing yet.\n");
  await code.openFolder(folder, { hasMod: false });
  await code.open({ file: `${folder}/notes.txt`, hasMod: false });
  // Its answer shows that the extension has started, and has found no mod.
  await code.command("combat-ls: Show Combat Report");
  await shows(messages, /combat-ls:/);
  await code.ready();
  renameSync(modWith(polish).folder, `${folder}/Mod`);
  await code.open({ file: `${folder}/Mod/FAI/FAI_Tusker.d` });
  await assertFolderEncoding(folder, "iso88591");
});

test("an edit that the user's own files.encoding would damage is refused", async () => {
  const { folder, limits, late } = modWith(polish);
  write(`${folder}/.vscode/settings.json`, '{ "files.encoding": "utf8" }');
  write(`${folder}/combat-ls.toml`, 'encoding = "windows-1250"\n');
  write(late, read(late).replace(polish, "plain"));
  const before = read(limits);
  await code.openFolder(folder);
  await assertFinding(code, place(late, "FA_MY"), "tactic-out-of-range");
  await code.act("Raise");
  await shows(messages, /would damage Limits\.d|Limits\.d is open in the wrong encoding/);
  assert.equal(read(limits), before);
  await code.open({ file: limits });
  await shows(messages, /Saving would damage Limits\.d/);
});

test("a mod in code page 866 is read in it", async () => {
  const { folder, tusker } = modWith("\x82\xae\xab\xaa");
  write(`${folder}/combat-ls.toml`, 'encoding = "ibm866"\n');
  await code.openFolder(folder);
  await assertFolderEncoding(folder, "cp866");
  await code.open({ file: tusker });
  await shows(screen, /Волк/);
});
