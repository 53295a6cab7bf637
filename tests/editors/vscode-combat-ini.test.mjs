// What only VS Code does with a COMBAT.INI: its list of suggestions, and sticky scroll.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { copyOf, place, read, repository, write } from "../support/files.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { buildVsix, startVsCode } from "./drivers/vscode.mjs";

const folder = copyOf(`${repository}/fixtures/redguard/clean`);
const file = `${folder}/COMBAT.INI`;
write(file, `[attack89]\r\ntype=0\r\n\r\n${read(file)}`);
const code = await startVsCode({ vsixes: [buildVsix()], folder });
after(code.stop);

const press = (key) => code.page.keyboard.press(key);
const suggestions = () => code.text(".suggest-widget.visible");

test("accepting a key opens its values", async () => {
  await code.open({ file, line: 3 });
  await code.complete("defense");
  await shows(suggestions, /low[^]*high/);
  await press("Escape");
});

test("a value that is there hides no other", async () => {
  await code.open(place(file, "type=0$0"));
  await press("Control+Space");
  await shows(suggestions, /melee[^]*finishing/);
  await press("Escape");
});

test("sticky scroll shows only the section's own header", async () => {
  await code.open(place(file, "[attack36]"));
  await eventually(async () => {
    await press("Control+ArrowDown");
    await press("Control+ArrowDown");
    const headers = (await code.text(".sticky-widget")).match(/\[\w+]/g);
    assert.deepEqual(headers, ["[attack36]"]);
  });
});
