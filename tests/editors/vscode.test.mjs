import assert from "node:assert/strict";
import { after, test } from "node:test";

import { copyOf, place, read, write } from "../support/files.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { buildVsix, startVsCode } from "./drivers/vscode.mjs";
import { modWith } from "./letters.mjs";
import * as scenarios from "./scenarios.mjs";

const fixtures = copyOf();
const code = await startVsCode({ vsixes: [buildVsix()], folder: fixtures });
after(code.stop);

const at = (file, marked) => place(`${fixtures}/${file}`, marked);
// The extension writes this file first, because of the fixtures' umlauts.
const settingsFile = `${fixtures}/.vscode/settings.json`;
const written = await eventually(() => JSON.parse(read(settingsFile)));
const configure = (settings) => write(settingsFile, JSON.stringify({ ...written, ...settings }));
const isChecked = () => scenarios.assertFinding(code, at(scenarios.stalker, "move[3]"), "slot-gap");

scenarios.readingScenarios(() => code, fixtures);
scenarios.editingScenarios(() => code, fixtures);

test("other INI files and D programs keep their language and encoding", async () => {
  const { ini, programs } = scenarios.unrelatedFiles(fixtures);
  for (const [file, language] of [[ini, "Ini"], ...programs.map((d) => [d, "Plain Text"])]) {
    await code.open({ file });
    await shows(() => code.status("encoding"), /^UTF-8$/);
    assert.equal(await code.findings(), "");
    assert.equal(await code.status("mode"), language);
  }
  await shows(() => code.text(".view-line"), /Łowca/);
});

test("each kind of file has its language and its comments", async () => {
  for (const [name, language, comment] of [
    ["COMBAT.INI", "COMBAT.INI", ";"],
    ["INI Changes.txt", "INI Changes", ";"],
    ["Fight.src", "Daedalus Source List", "//"],
    ["nested/Monsters.src", "Daedalus Source List", "//"],
    ["nested/Dialog.d", "Daedalus", "//"],
  ]) {
    const file = write(`${fixtures}/kinds/${name}`, "Größe\r\n");
    await code.open({ file });
    await eventually(async () => assert.equal(await code.status("mode"), language));
    await shows(() => code.text(".view-line"), /Größe/);
    await code.command("Toggle Line Comment");
    await scenarios.assertSaved(code, file, `${comment} Größe\r\n`);
  }
});

test("the grammars colour each kind of file without the server's help", async () => {
  configure({ "editor.semanticHighlighting.enabled": false });
  for (const [file, ...words] of scenarios.differentlyColoured) {
    await code.open({ file: `${fixtures}/${file}` });
    await eventually(async () => {
      assert.equal(new Set(await Promise.all(words.map(code.colourOf))).size, words.length, file);
    });
  }
});

test("the Problems panel lists the hints about a tactic", async () => {
  const { folder, tusker } = modWith("plain", `${fixtures}/hinted`);
  write(`${folder}/Story/Numbers.d`, "const int FAI_OTHER = 60;\n");
  await code.open({ file: tusker });
  await code.problems();
  await code.page.getByPlaceholder(/^Filter \(e\.g/).fill("**/hinted/**/FAI_Tusker.d");
  await shows(code.problems, /unused-tactic/, /idle-situation/);
  await code.command("View: Toggle Panel Visibility");
});

test("a code lens opens its references", async () => {
  await code.open(at(scenarios.faultyIni, "[attack00]"));
  await code.page.locator(".codelens-decoration a:visible").first().click();
  await shows(() => code.text(".peekview-widget .ref-tree"), /attack00=0/);
});

test("a changed setting reaches the running server", async () => {
  const move = scenarios.inertInOpenGothic(fixtures);
  await code.open(move);
  assert.doesNotMatch(await shows(code.hover, /MOVE_RUNBACK/), /inert-move/);
  configure({ "combat-ls.engine": "opengothic" });
  await shows(code.findings, /inert-move/);
});

test("a wrong server path says what to do, and clearing it helps", async () => {
  configure({ "combat-ls.server.path": `${fixtures}/absent` });
  await shows(() => code.text(".notification-toast"), /absent does not exist/);
  await shows(() => code.text(".notification-toast"), /combat-ls\.server\.path/);
  configure({});
  await isChecked();
});

test("the log has the server's own lines, as many as the setting asks for", async () => {
  const log = () => code.text(".panel .view-lines");
  await code.command("combat-ls: Show Log");
  await code.command("combat-ls: Restart Server");
  assert.doesNotMatch(await shows(log, /\] Found /), /Received/);
  configure({ "combat-ls.logLevel": "debug" });
  await eventually(async () => {
    await isChecked();
    assert.match(await log(), /Received textDocument/);
  });
  configure({});
});
