import assert from "node:assert/strict";
import { test } from "node:test";

import { copyOf } from "../support/files.mjs";
import { eventually } from "../support/poll.mjs";
import { startHelix } from "./drivers/helix.mjs";
import { differentlyColoured, readingScenarios, unrelatedFiles } from "./scenarios.mjs";

const fixtures = copyOf();

readingScenarios(startHelix, fixtures);

test("other INI files and D programs keep their language", async (t) => {
  const helix = await startHelix(t);
  for (const [language, file] of Object.entries(unrelatedFiles(fixtures))) {
    await helix.open({ file });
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
  for (const [file, ...words] of differentlyColoured) {
    await helix.open({ file: `${fixtures}/${file}` });
    await eventually(() => assert.equal(new Set(words.map(colourOf)).size, words.length, file));
  }
});
