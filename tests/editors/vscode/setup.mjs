// What the extension brings: languages, colours, settings and commands.
import assert from "node:assert/strict";
import { test } from "node:test";

import { copyOf, place, temporaryFolder, write } from "../../support/files.mjs";
import { eventually, shows } from "../../support/poll.mjs";
import { modWith } from "../letters.mjs";
import * as scenarios from "../scenarios.mjs";
import { code, openFiles, start } from "./window.mjs";

const log = () => code.text(".panel .view-lines");
const configure = (folder, settings) =>
  write(`${folder}/.vscode/settings.json`, JSON.stringify(settings));

scenarios.readingScenarios(start);
scenarios.editingScenarios(start);

test("other INI files and D programs keep their language and encoding", async () => {
  const folder = temporaryFolder();
  modWith("W\xf6lfe", `${folder}/Mod`);
  const other = scenarios.unrelatedFiles(folder);
  await code.openFolder(folder);
  for (const [file, language] of [
    [other.ini, "Ini"],
    ...other.programs.map((program) => [program, "Plain Text"]),
  ]) {
    await code.open({ file });
    await shows(() => code.status("encoding"), /^UTF-8$/);
    assert.equal(await code.status("mode"), language);
  }
  await shows(code.screen, /Łowca/);
});

test("each kind of file has its language and its comments", async () => {
  const kinds = [
    ["COMBAT.INI", "COMBAT.INI", ";"],
    ["INI Changes.txt", "INI Changes", ";"],
    ["Fight.src", "Daedalus Source List", "//"],
    ["nested/Monsters.src", "Daedalus Source List", "//"],
    ["nested/Dialog.d", "Daedalus", "//"],
  ];
  const folder = await openFiles(Object.fromEntries(kinds.map(([name]) => [name, "Größe\r\n"])));
  for (const [name, language, comment] of kinds) {
    const file = `${folder}/${name}`;
    await code.open({ file });
    await shows(() => code.status("mode"), new RegExp(`^${language}$`));
    await code.press("Control+/");
    await scenarios.assertSaved(code, file, `${comment} Größe\r\n`);
  }
});

test("the grammars colour each kind of file without the server's help", async () => {
  const folder = copyOf();
  configure(folder, { "editor.semanticHighlighting.enabled": false });
  await code.openFolder(folder);
  for (const [file, ...words] of scenarios.differentlyColoured) {
    await code.open({ file: `${folder}/${file}` });
    await eventually(async () => {
      assert.equal(new Set(await Promise.all(words.map(code.colourOf))).size, words.length, file);
    });
  }
});

test("the Problems panel lists the findings of closed files, hints too", async () => {
  const { folder } = modWith("plain");
  write(`${folder}/Story/Numbers.d`, "const int FAI_OTHER = 60;\n");
  await code.openFolder(folder);
  await code.showProblems();
  await shows(code.problems, /tactic-out-of-range/, /unused-tactic/, /idle-situation/);
  assert.equal(await code.page.locator(".tab").count(), 0);
});

test("a code lens opens its references, and sticky scroll shows one header", async () => {
  const folder = scenarios.plainCopyOf("redguard/faulty");
  configure(folder, { "editor.codeLens": true });
  await code.openFolder(folder);
  await code.open(place(`${folder}/COMBAT.INI`, "[attack00]"));
  await code.page.locator(".codelens-decoration a:visible").first().click();
  await shows(() => code.text(".peekview-widget .ref-tree"), /attack00=0/);
  await code.press("Escape");

  await code.press("Control+End");
  await shows(() => code.text(".editor-instance .sticky-widget"), /^[^[]*\[\w+][^[]*$/);
});

test("settings reach the running server, and a wrong path to it says what to do", async () => {
  const folder = temporaryFolder();
  const move = scenarios.inertInOpenGothic(folder);
  await code.openFolder(folder);
  await code.open(move);
  assert.doesNotMatch(await code.hover(/MOVE_RUNBACK/), /inert-move/);
  await code.showProblems();
  configure(folder, { "combat-ls.engine": "opengothic" });
  await shows(code.problems, /inert-move/);

  configure(folder, { "combat-ls.server.path": `${folder}/absent` });
  await shows(code.messages, /absent does not exist/, /combat-ls\.server\.path/);
  await shows(code.problems, /No problems/);
  configure(folder, { "combat-ls.engine": "opengothic" });
  await shows(code.problems, /inert-move/);
});

test("the log has the server's own lines, as many as the setting asks for", async () => {
  const { folder } = modWith("plain");
  await code.openFolder(folder);
  await code.command("combat-ls: Show Log");
  assert.doesNotMatch(await shows(log, /\] Found /), /Received/);
  configure(folder, { "combat-ls.logLevel": "debug" });
  await shows(log, /log-level/);
  await code.command("combat-ls: Restart Server");
  await shows(log, /Received /);
});
