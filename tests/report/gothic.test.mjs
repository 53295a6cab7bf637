// The page for the whole of Gothic 2, whose scripts may not be redistributed.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";

import { games } from "../support/games.mjs";
import { eventually } from "../support/poll.mjs";
import { browser, openReport, printed, visible } from "./browser.mjs";

after(() => browser.close());

const open = (screen) => openReport(`${games}/gothic2/Scripts/Content`, screen);
const tactics = (page) => visible(page, ".matrix .name > small");

async function filter(page, typed) {
  await page.getByRole("searchbox").fill(typed);
}

const isOnScreen = (locator) =>
  locator.evaluate((element) => {
    const { x, y, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + 2, y + height / 2));
  });

test("it is one file of under 2 MB", async () => {
  const { file, troubles } = await open();
  assert(statSync(file).size < 2_000_000, `${statSync(file).size} bytes`);
  assert.deepEqual(troubles, []);
});

test("a long list of users opens to its end", async () => {
  const { page } = await open();
  const users = page.locator(".users:has(.more)").first();
  const hidden = Number(/and (\d+) more/.exec(await users.innerText())[1]);
  await users.locator("summary").press("Enter");
  assert.equal((await users.innerText()).split(/, |more\s/).length, 3 + hidden);
});

test("the filter finds what people type, marks it and scrolls to it", async () => {
  const { page, troubles } = await open();
  for (const [typed, tactic] of [
    ["tactic 22", "tactic 22"],
    ["FA_ENEMY_PREHIT_22", "tactic 22"],
    ["FA_ENEMY_PREHIT_2", "tactic 2"],
    ["FAI_WOLF", "tactic 22"],
  ]) {
    await filter(page, typed);
    assert.deepEqual(await tactics(page), [tactic], typed);
    const first = page.locator("mark").first();
    assert.equal(await first.innerText(), typed);
    assert(await isOnScreen(first), typed);
  }
  await filter(page, "Ork");
  assert.match(await page.locator(".users:has(mark:visible)").first().innerText(), /ork/i);
  for (const row of await page.locator("[data-item]:visible").all()) {
    assert(await row.locator("mark:visible").count(), await row.innerText());
  }
  await filter(page, "");
  assert.equal(await page.locator("mark, details[open]").count(), 0);
  assert.deepEqual(troubles, []);
});

test("Back brings the box and the rows back together", async () => {
  const { page } = await open();
  await filter(page, "tactic 22");
  await page.goto("about:blank");
  await page.goBack();
  await eventually(async () => assert.deepEqual(await tactics(page), ["tactic 22"]));
  assert.equal(await page.getByRole("searchbox").inputValue(), "tactic 22");
});

test("a cell's moves and a column's meaning need no mouse", async () => {
  const { page } = await open({ hasTouch: true });
  const wolf = page.locator("#tactic-22");
  await wolf.locator(".cell.melee").tap();
  assert.match(
    await page.locator(":focus").innerText(),
    /^FA_MY_W_FOCUS_22, enemy in weapon range/,
  );
  assert.match(await page.locator(":focus + dd").innerText(), /attack/);
  await page.getByRole("columnheader", { name: "G RUNTO" }).tap();
  assert.match(await page.locator(":focus + dd").innerText(), /running at an enemy/);

  await page.locator("#tactic-2").getByText("Moves", { exact: true }).press("Enter");
  assert.match(await page.locator("#tactic-2").innerText(), /FA_MY_W_COMBO_2,[^]*?never/);
});

test("print has the moves, repeats the heads, splits no row and says when it is filtered", async () => {
  const { page } = await open();
  const sheets = await printed(page);
  assert.doesNotMatch(sheets[0], /Filtered/);
  const withMoves = sheets.filter((sheet) => /FA_MY_W_FOCUS_\d+,/.test(sheet));
  assert(withMoves.length > 5);
  for (const sheet of withMoves) {
    assert.match(sheet, /^Tactic +melee/m);
    for (const [, number] of sheet.matchAll(/FA_\w+_(\d+),/g)) {
      assert.match(sheet, new RegExp(`tactic\\s+${number}\\b`));
    }
  }
  await filter(page, "tactic 22");
  assert.match((await printed(page))[0], /Filtered by “tactic 22”: \d+ of \d+/);
});
