import assert from "node:assert/strict";

import { existsSync, readFileSync } from "node:fs";
import { after, test } from "node:test";

import { place, read, temporaryFolder, write } from "../support/files.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { run } from "./drivers/environment.mjs";
import { buildVsix, folderEncoding, startVsCode } from "./drivers/vscode.mjs";
import { assertBytes, inUtf8, letterScenarios, modWith, samples } from "./letters.mjs";
import { assertFinding, assertHover, assertSaved } from "./scenarios.mjs";

const code = await startVsCode({ vsixes: [buildVsix()] });
after(code.stop);

const polish = "\x8fle \x8dava \xb3\xf3d\x9f";
const question = /Which language is this mod in/;
const { messages: notifications, screen } = code;

async function answer(language) {
  await code.command("Notifications: Show Notifications");
  await code.page.getByRole("button", { name: "Choose Language" }).click();
  await code.page.locator(".quick-input-list .monaco-list-row", { hasText: language }).click();
}

async function replaceInFiles(old, replacement) {
  await code.command("Search: Replace in Files");
  await code.page.locator(".search-view .replace-input textarea").fill(replacement);
  const search = code.page.locator(".search-view .search-container textarea");
  await search.fill(old);
  await eventually(async () => {
    await search.press("Enter");
    await eventually(
      async () => assert.match(await code.text(".search-view .messages"), /1 result in 1 file/),
      3000,
    );
  });
  await search.press("Control+Alt+Enter");
  await code.page.locator(".monaco-dialog-box").getByRole("button", { name: "Replace" }).click();
}

letterScenarios(code.startIn);

test("listing a refactoring opens no file, so a rename still leaves an uncertain line alone", async (t) => {
  const { folder, constants, tusker } = modWith(samples["UTF-8"]);
  const before = read(constants);
  const editor = await code.startIn(t, folder);
  await assertHover(editor, place(tusker, "FOCUS_3$03"), /[Tt]actic 33/);
  await editor.listActions("Copy to a new tactic");
  await editor.rename("34");
  await shows(editor.messages, /Numbers\.d has letters .* on line 2/);
  await assertSaved(editor, constants, before);
});

for (const encoding of ["Windows-1250", "UTF-8"]) {
  test(`${encoding}: with no answer, Replace in Files changes no other byte`, async () => {
    const { folder, constants, late } = modWith(samples[encoding]);
    const before = read(constants);
    await code.openFolder(folder);
    if (encoding === "UTF-8") await assertFinding(code, place(late, "FA_MY"), "out-of-range");
    else await shows(notifications, question);
    await replaceInFiles("FAI_TUSKER =", "FAI_BOAR =");
    await assertBytes(constants, before.replace("TUSKER", "BOAR"));
    assert.equal(existsSync(`${folder}/.vscode`), encoding !== "UTF-8");
  });
}

test("the answer holds for open and closed scripts, the server and the command line", async () => {
  const { folder, constants, tusker } = modWith(polish);
  const settings = write(`${folder}/combat-ls.toml`, '[rules]\r\nidle-situation = "off"\r\n');
  const [before, rules] = [read(constants), read(settings)];
  await code.openFolder(folder);
  await code.open({ file: tusker });
  await answer("Polish");
  await shows(screen, /Źle Ťava łódź/);
  await assertBytes(settings, `encoding = "windows-1250"\r\n${rules}`);
  await eventually(() => assert.equal(folderEncoding(folder), "windows1250"));

  await replaceInFiles("łódź */ const int FAI", "żółw */ const int FAI");
  await assertBytes(constants, before.replace("\xb3\xf3d\x9f */", "\xbf\xf3\xb3w */"));

  write(`${folder}/Fight.src`, `${read(`${folder}/Fight.src`)}\xb3\xf3d\x9f.d\r\n`);
  await shows(code.problems, /łódź\.d/);
  assert.match(run("check", folder).stdout, /łódź\.d/);

  await code.openFolder(folder);
  await code.open({ file: constants });
  await shows(screen, /Źle Ťava żółw/);
  assert.equal(await notifications(), "");
});

test("a UTF-8 script stays UTF-8 after the answer, whether it was open or closed", async () => {
  const { folder, late, limits, tusker } = modWith("W\xf6lfe");
  for (const file of [late, limits]) write(file, inUtf8(read(file)));
  await code.openFolder(folder);
  await code.open({ file: late });
  await answer("German");
  await eventually(() => assert.equal(folderEncoding(folder), "windows1252"));
  for (const [file, encoding, typed] of [
    [late, /^UTF-8$/, inUtf8("ä")],
    [limits, /^UTF-8$/, inUtf8("ä")],
    [tusker, /1252/, "ä"],
  ]) {
    const before = read(file);
    await code.open({ file });
    await shows(() => code.status("encoding"), encoding);
    await shows(screen, /^\/\/ Wölfe/m);
    await code.open({ file, column: 4 });
    await code.type("ä");
    await assertSaved(code, file, before.replace("// ", `// ${typed}`));
  }
});

test("a wrong answer loses no byte either", async () => {
  const { folder, constants, tusker } = modWith(samples["Windows-1250"]);
  const before = [read(constants), read(tusker)];
  await code.openFolder(folder);
  await answer("German");
  await assertBytes(`${folder}/combat-ls.toml`, 'encoding = "windows-1252"\n');
  await replaceInFiles("FAI_TUSKER =", "FAI_BOAR =");
  await assertBytes(constants, before[0].replace("TUSKER", "BOAR"));
  await code.open({ file: tusker });
  await code.type("/");
  await assertSaved(code, tusker, `/${before[1]}`);
});

test("the first letter typed into a plain ASCII mod brings the question", async () => {
  const { folder, tusker } = modWith("plain");
  const before = read(tusker);
  await code.openFolder(folder);
  await assertFinding(code, place(tusker, "FA_MY"), "idle-situation");
  await code.open(place(tusker, "plain"));
  await code.type("я");
  await answer("Russian");
  await shows(() => code.status("encoding"), /1251/);
  await shows(screen, /яplain/);
  await assertSaved(code, tusker, before.replace("plain", "\xffplain"));
});

test("a lone file keeps its bytes, even if typing begins before the extension does", async () => {
  const { constants } = modWith(samples["Windows-1250"]);
  const before = read(constants);
  await code.openAlone(constants);
  await code.type("/");
  await shows(() => code.status("encoding"), /8859-1/);
  await shows(screen, /^\/\/\/ /m);
  await assertSaved(code, constants, `/${before}`);
});

test("typing that goes on while the letters are read again damages none of them", async () => {
  const { constants } = modWith(samples["Windows-1250"]);
  const before = read(constants);
  await code.openAlone(constants);
  await eventually(async () => {
    await code.page.keyboard.type("~".repeat(20), { delay: 20 });
    assert.match(await code.status("encoding"), /8859-1/);
  });
  await eventually(async () => {
    await code.save();
    assert.match(read(constants), /~/);
  });
  assert.equal(read(constants).replaceAll("~", ""), before);
});

test("the user's own files.encoding wins, and the server follows it", async (t) => {
  code.configureUser({ "files.encoding": "windows1250" });
  t.after(() => code.configureUser({}));
  const { folder, tusker } = modWith(polish);
  write(`${folder}/Fight.src`, `${read(`${folder}/Fight.src`)}\xb3\xf3d\x9f.d\r\n`);
  await code.openFolder(folder);
  await shows(code.problems, /łódź\.d/);
  await assertHover(code, place(tusker, "FA_MY"), /[Tt]actic 33/);
  await shows(screen, /Źle Ťava łódź/);
  assert.doesNotMatch(await notifications(), question);
  assert(!existsSync(`${folder}/.vscode`));
});

test("the user's own encoding for the language wins too, in a lone file", async (t) => {
  code.configureUser({ "[daedalus]": { "files.encoding": "windows1250" } });
  t.after(() => code.configureUser({}));
  await code.openAlone(modWith(polish).constants);
  await shows(screen, /Źle Ťava łódź/);
});

test("a mod that is put into an open folder is protected once a script is opened", async () => {
  const folder = temporaryFolder();
  write(`${folder}/notes.txt`, "Nothing yet.\n");
  await code.openFolder(folder);
  await code.open({ file: `${folder}/notes.txt` });
  await code.command("combat-ls: Show Log");
  await code.open({ file: modWith(polish, `${folder}/Mod`).tusker });
  await eventually(() => assert.equal(folderEncoding(folder), "iso88591"));
});

test("an edit that the user's own files.encoding would damage is refused", async () => {
  const { folder, limits, late } = modWith(polish);
  write(`${folder}/.vscode/settings.json`, '{ "files.encoding": "utf8" }');
  write(`${folder}/combat-ls.toml`, 'encoding = "windows-1250"\n');
  write(late, read(late).replace(polish, "plain"));
  const before = readFileSync(limits);
  await code.openFolder(folder);
  await assertFinding(code, place(late, "FA_MY"), "tactic-out-of-range");
  await code.act("Raise");
  await shows(notifications, /would damage Limits\.d|Limits\.d is open in the wrong encoding/);
  assert.deepEqual(readFileSync(limits), before);
  await code.open({ file: limits });
  await shows(notifications, /Saving would damage Limits\.d/);
});
