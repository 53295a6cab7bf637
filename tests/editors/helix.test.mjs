import assert from "node:assert/strict";
import { test } from "node:test";

import { documented } from "../support/docs.mjs";
import { copyOf, temporaryFolder, write } from "../support/files.mjs";
import { eventually } from "../support/poll.mjs";
import { startHelix } from "./drivers/helix.mjs";
import { letterScenarios, samples } from "./letters.mjs";
import * as scenarios from "./scenarios.mjs";

scenarios.readingScenarios(startHelix);
scenarios.editingScenarios(startHelix);
scenarios.typingScenarios(startHelix);
scenarios.copyScenarios(startHelix);
letterScenarios(startHelix);

test("the documented .editorconfig keeps a letter that comes late in a file", async (t) => {
  const folder = temporaryFolder();
  write(`${folder}/.editorconfig`, documented("docs/editors.md", "charset"));
  const text = `${"// Only ASCII so far.\r\n".repeat(500)}// ${samples["Windows-1250"]}\r\n`;
  const file = write(`${folder}/Anims/Wolf.mds`, text);
  const helix = await startHelix(t);
  await helix.open({ file });
  await helix.type("x");
  await scenarios.assertSaved(helix, file, `x${text}`);
});

test("other INI files and D programs keep their language", async (t) => {
  const helix = await startHelix(t);
  const { ini, programs } = scenarios.unrelatedFiles(temporaryFolder());
  for (const [language, file] of [["ini", ini], ...programs.map((program) => ["d", program])]) {
    await helix.open({ file, isOurs: false });
    assert.equal(helix.language(), language);
  }
});

test("each kind of file has colours", async (t) => {
  const helix = await startHelix(t);
  const colourOf = (word) => {
    const [before] = helix.screen("-e").split(word, 2);
    assert(helix.screen().includes(word), `${word} is not on the screen`);
    return before.match(/38;2;\d+;\d+;\d+/g).at(-1);
  };
  const fixtures = copyOf();
  for (const [file, ...words] of scenarios.differentlyColoured) {
    await helix.open({ file: `${fixtures}/${file}` });
    await eventually(() => assert.equal(new Set(words.map(colourOf)).size, words.length, file));
  }
});
