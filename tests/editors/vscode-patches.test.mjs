// Writing a Redguard mod in VS Code, where one wrong indent makes the mod manager drop lines.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { copyOf, place, read, repository, write } from "../support/files.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { run } from "./drivers/environment.mjs";
import { buildVsix, startVsCode } from "./drivers/vscode.mjs";

const folder = copyOf(`${repository}/fixtures/redguard/stack`);
const list = `${folder}/Mod List.txt`;
const patch = (name, text) => write(`${folder}/Mods/${name}/INI Changes.txt`, text);
const mine = patch("Mine", "");
const commented = patch(
  "Comments",
  "COMBAT.INI\n  [attack01]\n  damage = 1\n force = 2\n\n  arc = 3\n",
);
const typed = patch("Typed", "COMBAT.INI");
const code = await startVsCode({ vsixes: [buildVsix()], folder });
after(code.stop);

const press = (key) => code.page.keyboard.press(key);

async function assertSaved(file, expected) {
  await eventually(async () => {
    await code.save();
    if (typeof expected === "string") assert.equal(read(file), expected);
    else assert.match(read(file), expected);
  });
}

/** Types a first letter, then the rest once suggestions show, and takes the one that is then the first. */
async function accept([first, ...rest], label) {
  const focused = code.page.locator(".suggest-widget.visible .focused");
  await press("Escape");
  await code.type(first);
  await eventually(async () => {
    if (!(await focused.count())) await press("Control+Space");
    await focused.waitFor({ timeout: 5000 });
  });
  await code.type(rest.join(""));
  await focused.filter({ hasText: label }).waitFor();
  await press("Enter");
}

test("Ctrl+/ keeps every comment out of the first column", async () => {
  for (const line of [3, 4, 5]) {
    await code.open({ file: commented, row: "Comments", line });
    await press("Control+/");
    await assertSaved(commented, new RegExp(`^(.*\\n){${line - 1}} +;`));
  }
  assert.equal(run("check", commented, "--format=concise").stdout, "");
  await code.open({ file: commented, row: "Comments", line: 3 });
  await press("Control+/");
  await assertSaved(commented, /\n {2}damage = 1\n/);
});

test("Enter after the file's name indents", async () => {
  await code.open({ ...place(typed, "COMBAT.INI$0"), row: "Typed" });
  await press("Enter");
  await code.type("; x");
  await assertSaved(typed, "COMBAT.INI\n  ; x");
});

test("Tab types a tab in the list", async () => {
  await code.open(place(list, "Easy Mode$0"));
  await press("Enter");
  await code.type("false");
  await press("Escape");
  await press("Tab");
  await code.type("Typed");
  await press("Escape");
  await assertSaved(list, /\nfalse\tTyped\r\n/);
});

test("a mod is made from nothing, by completion and quick fixes alone", async () => {
  // First in the list, so that later mods have the next numbers.
  await code.open({ file: list });
  await press("Control+Shift+Enter");
  await accept("Min", "Mine");
  await assertSaved(list, /^true\tMine\r\n/);

  await code.open({ file: mine, row: "Mine" });
  await accept("COM", "COMBAT.INI");
  await accept("[04", "[attack04]");
  await accept("dam", "damage");
  await code.type("11");
  // In the first column, as on any line that was left empty.
  const newLine = async () => {
    await press("Escape");
    await press("Control+End");
    await press("Enter");
    await press("Shift+Home");
    await press("Delete");
  };
  await newLine();
  await accept("[", "[attack07]");
  await newLine();
  await accept("[tau", "[taunt03]");
  await assertSaved(
    mine,
    /^COMBAT.INI\n {2}\[attack04]\n {2}damage = 11\n {2}\[attack07]\n {2}type = 0\n/,
  );
  // The second stop of the template is the label.
  await press("Tab");
  await accept("boot", "kik1");

  await newLine();
  await code.type("[misc]");
  await press("Escape");
  await press("Enter");
  await code.type("node_timer = 60");
  await press("Escape");
  await press("ArrowUp");
  await code.act("Indent 2 lines");
  await assertSaved(mine, /rtx_label = kik1\n {2}\[misc]\n {2}node_timer = 60/);

  await shows(
    () => run("check", mine, "--format=concise").stdout,
    /^[^\n]*hint\[scan-cutoff][^\n]*\n$/,
  );
  const { attacks, taunts, misc } = JSON.parse(run("show", list, "--format=json").stdout);
  assert.equal(attacks[4].damage, 11);
  assert.equal(attacks[7].moves[0].blocked_by, "low");
  assert.equal(taunts.at(-1).subtitle, "Mind my boot!");
  assert.equal(misc.node_timer, 60);
});
