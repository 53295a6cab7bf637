// The page for the whole of Gothic 2, whose scripts may not be redistributed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, statSync } from "node:fs";
import { after, afterEach, test } from "node:test";

import { temporaryFolder, write } from "../support/files.mjs";
import { games } from "../support/games.mjs";
import { eventually } from "../support/poll.mjs";
import {
  barriers,
  brokenLabels,
  browser,
  coveredStops,
  firstSheetsFill,
  openReport,
  overlappingLabels,
  printed,
  visible,
} from "./browser.mjs";

after(() => browser.close());
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

const open = (screen) => openReport(`${games}/gothic2/Scripts/Content`, screen);
const tactics = (page) => visible(page, ".matrix .name > small");

async function filter(page, typed) {
  await page.getByRole("searchbox").fill(typed);
}

/** Whether a match is on the screen, with nothing over it. */
const showsMark = (page, within = "") =>
  page.locator(`${within} mark`).evaluateAll((marks) =>
    marks.some((mark) => {
      const { x, y, height } = mark.getBoundingClientRect();
      return mark.contains(document.elementFromPoint(x + 2, y + height / 2));
    }),
  );

test("it is one file of under 3 MB", async () => {
  const { file, troubles } = await open();
  assert(statSync(file).size < 3_000_000, `${statSync(file).size} bytes`);
  assert.deepEqual(troubles, []);
});

test("with five heroes it is still under 3 MB, follows each, and has no barrier", async () => {
  const folder = temporaryFolder();
  cpSync(`${games}/gothic2`, folder, { recursive: true });
  execFileSync("chmod", ["-R", "u+w", folder]);
  const gear = [
    ["ItMw_ShortSword3", "ITAR_Leather_L"],
    ["ItMw_Schwert1", "ITAR_MIL_L", "ItRw_Bow_L_02"],
    ["ItMw_Rubinklinge", "ITAR_MIL_M"],
    ["ItMw_ElBastardo", "ITAR_PAL_M"],
    ["ItMw_Drachenschneide", "ITAR_PAL_H", "ItRw_Bow_H_04"],
  ];
  const heroes = gear.map((equip, index) => {
    const n = index + 1;
    const values = `hitpoints = ${100 * n}\nstrength = ${32 * n}\ndexterity = ${30 * n}\nskill = ${20 * n}`;
    return `[heroes.chapter${n}]\n${values}\nequip = ${JSON.stringify(equip)}\n`;
  });
  write(`${folder}/combat-ls.toml`, heroes.join(""));
  const { page, file, troubles } = await openReport(`${folder}/Scripts/Content`);
  assert(statSync(file).size < 3_000_000, `${statSync(file).size} bytes`);
  await page.getByLabel("Count hits against").selectOption("chapter3");
  await filter(page, "Troll_Black");
  await page.getByRole("searchbox").press("Enter");
  assert.match(await page.locator(":focus").innerText(), /point immune[^]*bring down chapter3/);
  assert.match(await page.locator("#best-weapons").innerText(), /Rubinklinge carried/);
  assert.deepEqual(await barriers(page), []);
  assert.deepEqual(troubles, []);
});

test("a long list of users opens to its end", async () => {
  const { page } = await open();
  const users = page.locator(".users:has(.more)").first();
  const hidden = Number(/and (\d+) more/.exec(await users.innerText())[1]);
  await users.locator("summary").press("Enter");
  assert.equal(await users.locator("a:visible").count(), 3 + hidden);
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
    assert.equal(await page.locator("mark").first().innerText(), typed);
    assert(await showsMark(page), typed);
  }
  await filter(page, "Ork");
  assert.match(await page.locator(".users:has(mark:visible)").first().innerText(), /ork/i);
  for (const row of await page.locator("[data-item]:not(#armour-needed *):visible").all()) {
    assert(await row.locator("mark:visible").count(), await row.innerText());
  }
  await filter(page, "");
  assert.equal(await page.locator("mark, details[open]").count(), 0);
  assert.deepEqual(troubles, []);
});

test("the armour table turns to the guild of the best match", async () => {
  const { page } = await open();
  for (const [typed, best] of [
    ["Wolf", "Wolf"],
    ["SLD_811", "SLD_811_Wolf"],
    ["Wolf", "Wolf"],
  ]) {
    await filter(page, typed);
    assert.equal(
      await page.locator('[name="guild"]').inputValue(),
      await page.locator(`#npc-${best}`).getAttribute("data-guild"),
    );
  }
});

test("the filter finds an NPC by either of its names", async () => {
  const { page } = await open();
  for (const [typed, name] of [
    ["Diego", "Diego PC_Thief_NW"],
    ["BlackWolf", "Schwarzer Wolf BlackWolf"],
  ]) {
    await filter(page, typed);
    assert(
      (await visible(page, ".npcs summary")).some((row) => row.includes(name)),
      typed,
    );
    assert(await showsMark(page, ".npcs"), typed);
  }
});

test("the filter puts the best match first, and opens only the names that match", async () => {
  const { page } = await open();
  await filter(page, "troll");
  for (const label of await visible(page, "#best button")) assert.match(label, /^\p{L}[^,]*\w$/u);
  await filter(page, "wolf");
  assert.equal((await visible(page, "#best button"))[0], "Wolf");
  assert((await visible(page, "#best button")).includes("Wolf tactic 22"));
  const users = await visible(page, ".more a");
  assert(users.length > 0 && users.every((name) => /wolf/i.test(name)), String(users));
  assert.match((await visible(page, "nav a")).join(), /NPCs.*Tactics/);

  await page.getByRole("searchbox").press("Enter");
  assert.equal(await page.locator(":focus").getAttribute("id"), "npc-Wolf");
  assert.match(await page.locator(":focus").innerText(), /protection/);
  await page.locator(".more[open] > summary").first().click();
  assert((await visible(page, ".more a")).length > users.length);
});

test("the filter knows a column's head, and a situation in words", async () => {
  const { page } = await open();
  await filter(page, "level 60");
  assert.deepEqual(new Set(await visible(page, ".npcs mark")), new Set(["60"]));
  await filter(page, "about to hit");
  assert((await tactics(page)).includes("tactic 22"));
  assert(await showsMark(page, ".matrix"));
});

test("the NPCs come first, and their table shows all rows only when asked", async () => {
  const { page } = await open();
  const headings = await visible(page, "h2");
  assert(headings.indexOf("NPCs") < headings.indexOf("Most aggressive"), String(headings));
  assert.equal(await page.locator("#npcs .npcs > tbody:visible").count(), 25);
  await page.locator("#npcs").getByRole("button", { name: "Show all" }).click();
  assert.equal(await page.locator("#npcs .npcs > tbody:visible").count(), 929);
  assert.match(await page.locator("#npcs .about").innerText(), /73 NPCs that no script places/);
  assert.equal(await page.locator("#never-placed #npc-Summoned_Wolf").count(), 1);
  assert.equal(await page.locator('circle[data-to="npc-Summoned_Wolf"]').count(), 0);
});

test("a ranking has only tactics that are used, leads to each, and counts its ties", async () => {
  const { page } = await open();
  assert(await page.locator(".matrix tbody:not(:has(.users))").count(), "all tactics are used");
  for (const link of await page.locator("#tactics .ranking a").all()) {
    await link.click();
    assert.match(await page.locator(":focus").innerText(), /Used by/);
  }
  assert.match((await visible(page, "#tactics .ranking")).join("\n"), /And \d+ more with \d+%/);
});

test("no bar hides the focus, and no narrow screen breaks a label", async () => {
  const { page } = await open();
  assert.deepEqual(await coveredStops(page, 250), []);
  for (const width of [320, 390]) {
    await page.setViewportSize({ width, height: 700 });
    assert.deepEqual(await brokenLabels(page), []);
    assert.deepEqual(await overlappingLabels(page), []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});

test("the NPCs sort by each number, in both directions, with the unknown last", async () => {
  const { page } = await open();
  assert.equal(await page.locator(".npcs > tbody").count(), 1002);
  for (const [index, title] of ["Level", "Hit points", "Damage", "Hits"].entries()) {
    for (const sign of [-1, 1]) {
      await page.locator("#npcs").getByRole("button", { name: title, exact: true }).press("Enter");
      const texts = await page.locator(`#npcs td:nth-child(${index + 2})`).allTextContents();
      const cells = texts.map((text) => Number.parseFloat(text));
      const known = cells.filter(Number.isFinite);
      assert(new Set(known).size > 10, title);
      const sorted = known.toSorted((a, b) => sign * (a - b));
      assert.deepEqual(cells.slice(0, known.length), sorted, title);
    }
  }
});

test("the plot sets one value against another, names the outliers and leads to their cards", async () => {
  const { page } = await open();
  const plot = page.locator("#npcs figure:visible");
  assert.match(await plot.innerText(), /^Damage \(up\) against level[^]*hollow dot is the sum/);
  const dot = (name) => plot.locator(`circle[data-to="npc-${name}"]`);
  assert.equal(await dot("Dragon_Undead").getAttribute("class"), "hollow");
  assert.match(await page.locator("#npc-Dragon_Undead").textContent(), /250 sum of parts/);
  const [dragon, bug] = await Promise.all(
    ["Dragon_Undead", "Meatbug"].map((name) => dot(name).boundingBox()),
  );
  assert(dragon.y < bug.y && dragon.x > bug.x);
  await plot.locator("text", { hasText: "Meatbug" }).click();
  assert.match(await page.locator(":focus").innerText(), /hits for 1 /);

  await page.getByLabel("Plot").selectOption("Strength against level");
  assert.match(await plot.innerText(), /^Strength \(up\) against level/);
});

test("weapons, armour and spells sort, and a dot leads to its weapon", async () => {
  const { page } = await open();
  for (const [section, head, first] of [
    ["#weapons", "Damage", /ItRw_Addon_MagicCrossbow|ItMw_Berserkeraxt/],
    ["#armour", "Edge", /\b150\b/],
    ["#spells", "Damage", /Spell_DestroyUndead\s+1000/],
  ]) {
    await page.locator(section).getByRole("button", { name: head, exact: true }).click();
    assert.match(await page.locator(`${section} tbody`).first().innerText(), first);
  }
  await page.locator("#weapons .plot text", { hasText: "ItRw_Addon_MagicCrossbow" }).click();
  assert.match(await page.locator(":focus").innerText(), /needs strength 75/);
});

test("a row opens its card and links to its tactic, and Back returns to the filter", async () => {
  const { page } = await open();

  await filter(page, "BlackWolf");
  const row = page.locator("#npc-BlackWolf");
  await row.locator("summary").press("Enter");
  assert.match(await row.innerText(), /protection: [^]*In weapon range/);

  await filter(page, "ItMw_Sturmbringer");
  assert.deepEqual(await tactics(page), []);
  await page.locator("#npc-None_101_Mario_DI").getByRole("link").click();
  assert.match(await page.locator(":focus").innerText(), /^Human Master tactic 4/);
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
  await page.goBack();
  await eventually(async () => assert.deepEqual(await tactics(page), []));
  assert.equal(await page.getByRole("searchbox").inputValue(), "ItMw_Sturmbringer");
});

test("axe-core finds no barrier, with matches marked and a card open", async () => {
  const { page } = await open();
  await filter(page, "wolf");
  await page.locator("#npc-Wolf summary").click();
  assert.deepEqual(await barriers(page), []);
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

test("print has what is open, and so the tactics fit a few sheets", async () => {
  const { page } = await open();
  const sheets = await printed(page);
  assert(sheets.filter((sheet) => /^Tactic +melee/m.test(sheet)).length <= 4);
  assert(!sheets.some((sheet) => /FA_MY_W_FOCUS_\d+,/.test(sheet)));
  assert((await firstSheetsFill(page)) > 0.6);
  assert(sheets.some((sheet) => sheet.includes("the first 25 of 929 rows")));

  await filter(page, "bandit");
  await page.locator("#npcs").getByRole("button", { name: "Show all" }).click();
  const withNpcs = (await printed(page)).filter((sheet) => /BDT_\d+\S* +\d+ +\d+ +\d+/.test(sheet));
  assert(withNpcs.length > 2);
  for (const sheet of withNpcs) assert.match(sheet, /NPC +Level +Hit/);
});

test("print has the opened moves, repeats the heads, splits no row and says when it is filtered", async () => {
  const { page } = await open();
  for (const moves of await page.getByText("Moves", { exact: true }).all()) await moves.click();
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
