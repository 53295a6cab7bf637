import assert from "node:assert/strict";
import { after, test } from "node:test";

import { read, repository, temporaryFolder, write } from "../support/files.mjs";
import {
  barriers,
  brokenLabels,
  browser,
  coveredStops,
  openReport,
  printed,
  visible,
} from "./browser.mjs";

after(() => browser.close());

test("Redguard's filter keeps an owner's attacks and taunts", async () => {
  const { page, troubles } = await openReport("fixtures/redguard/clean");
  const attacks = () => visible(page, "#attacks th > b");
  assert.equal((await attacks()).length, 89);
  assert.equal(await page.locator(".ranking li b").first().innerText(), "Dragon");

  await page.getByRole("searchbox").fill("TROLL");
  assert.deepEqual(await attacks(), ["attack27", "attack28", "attack29"]);
  assert.deepEqual(new Set(await visible(page, "#taunts th")), new Set(["Troll"]));
  assert.deepEqual(await visible(page, "h2"), ["Attacks", "Taunts"]);

  await page.getByRole("searchbox").fill("cyrus attack09");
  assert.deepEqual(await attacks(), ["attack09"]);
  await page.getByRole("searchbox").fill("nobody");
  assert.match(await page.locator("#matches").innerText(), /^0 of \d+$/);
  await page.getByRole("searchbox").fill("");
  assert.equal((await attacks()).length, 89);
  assert.deepEqual(troubles, []);
});

test("Gothic's filter finds a tactic by its name or its finding", async () => {
  const { page, troubles } = await openReport("fixtures/gothic2");
  const tactics = () => visible(page, ".matrix .name > b");
  assert.equal((await tactics()).length, 5);
  await page.getByRole("searchbox").fill("tusker");
  assert.deepEqual(await tactics(), ["Tusker"]);
  await page.getByRole("searchbox").fill("slot-gap");
  assert.deepEqual(await tactics(), ["Moor Stalker"]);
  assert.deepEqual(troubles, []);
});

test("a bar's parts are as wide as their odds", async () => {
  const script = "instance FA_MY_W_FOCUS_1 (C_FightAI) { move[0]=19; move[1]=6; move[2]=19; };";
  const { page } = await openReport(write(`${temporaryFolder()}/FAI_A.d`, script));
  const [attack, wait] = await page
    .locator(".cell.melee i")
    .evaluateAll((parts) => parts.map((part) => part.getBoundingClientRect().width));
  assert.equal((wait / attack).toFixed(1), "2.0");
});

test("markup in a file stays text", async () => {
  const tag = "<img src=x onerror=console.log(1)>";
  const ini = `[misc]\nmax_taunts=1\n${tag}\n[taunt00]\nrtx_label=<hr>\n[</main><script>]\n`;
  const { page, troubles } = await openReport(write(`${temporaryFolder()}/COMBAT.INI`, ini));
  assert.match(await page.locator("main").innerText(), /<img src/);
  assert.match(await page.locator("#taunts").innerText(), /<hr>/);
  assert.equal(await page.locator("img, hr, main script").count(), 0);
  assert.deepEqual(troubles, []);
});

test("findings come first, and each leads to its row", async () => {
  const { page } = await openReport("fixtures/redguard/faulty");
  assert.equal((await visible(page, "h2"))[0], "Findings");
  assert.match((await visible(page, ".listed"))[0], /^error/);
  await page.locator(".listed", { hasText: "unknown-key" }).getByRole("link").click();
  assert.match(await page.locator("tbody:has(:focus)").innerText(), /^attack02/);
});

test("many findings of one rule are one line, which opens", async () => {
  const sections = Array.from({ length: 9 }, (_, n) => `[attack0${n}]\ntype=0\nsize=1\n`);
  const { page } = await openReport(write(`${temporaryFolder()}/COMBAT.INI`, sections.join("")));
  const many = page.locator(".many", { hasText: "unknown-key" });
  assert.match(await many.innerText(), /^9 warnings like this: [^\n]*$/);
  await many.locator("summary").click();
  assert.equal(await many.locator(".listed:visible").count(), 9);
});

test("the page names the mod and the file", async () => {
  for (const [source, title] of [
    ["gothic2", "gothic2: Fight.src"],
    ["redguard/manager/Mods/Harder Guards", "Harder Guards: INI Changes.txt"],
  ]) {
    const { page } = await openReport(`fixtures/${source}`);
    assert.equal(await page.locator("h1").innerText(), title);
    assert.equal(await page.title(), `${title} · combat report`);
  }
});

test("the best match comes first, Enter goes to it, and the links to sections stay", async () => {
  const { page } = await openReport("fixtures/redguard/clean");
  await page.getByRole("searchbox").fill("attack08");
  // The combos that play it come later in the file.
  assert.match((await visible(page, "#best button"))[0], /^attack08/);
  await page.getByRole("searchbox").fill("troll");
  assert.deepEqual(await visible(page, "nav a"), ["Attacks", "Taunts"]);
  await page.getByRole("searchbox").press("Enter");
  assert.match(await page.locator(":focus").innerText(), /^attack27/);
  await page.getByRole("link", { name: "Taunts" }).click();
  assert.equal(await page.locator(":focus").getAttribute("id"), "taunts");
  assert.equal(await page.getByRole("searchbox").inputValue(), "troll");
  await page.locator("#best button").nth(1).click();
  assert.match(await page.locator(":focus").innerText(), /^attack28/);
});

test("a ranking's row leads to its subject, and says when more are tied", async () => {
  const { page } = await openReport("fixtures/redguard/clean");
  await page.locator(".ranking .bar").first().click();
  assert.match(await page.locator(":focus").innerText(), /^attack37/);

  const clean = read(`${repository}/fixtures/redguard/clean/COMBAT.INI`);
  const even = write(
    `${temporaryFolder()}/COMBAT.INI`,
    clean.replaceAll(/^damage=\d+/gm, "damage=7"),
  );
  const { page: tied } = await openReport(even);
  assert.match(await tied.locator(".ranking").first().innerText(), /And \d+ more with 7\.$/);
});

test("lost taunts stand under their owners", async () => {
  const clean = read(`${repository}/fixtures/redguard/clean/COMBAT.INI`);
  const cut = write(
    `${temporaryFolder()}/COMBAT.INI`,
    clean.replace("max_taunts=600", "max_taunts=580"),
  );
  const { page } = await openReport(cut);
  const owners = await visible(page, "#taunts .lost th");
  assert(owners.includes("Dragon") && owners.includes("Jail interior"), String(owners));
});

test("a compiled tactic without a name says its number once", async () => {
  const compiled = read(`${repository}/fixtures/installed/_work/Data/Scripts/_compiled/FIGHT.DAT`);
  const { page } = await openReport(write(`${temporaryFolder()}/FIGHT.DAT`, compiled));
  assert.match(await page.locator(".matrix .name").nth(1).innerText(), /^Tactic \d+\s*$/);
  assert.doesNotMatch(await page.locator("main").innerText(), /tactic (\d+)\s+tactic \1\b/i);
});

test("an enemy's picks are drawn as long as their distances and as high as their odds", async () => {
  const { page, troubles } = await openReport("fixtures/redguard/arena");
  await page.getByRole("searchbox").fill("troll");
  assert.deepEqual(await visible(page, ".enemy summary"), ["The card of TROLL (CAVE)"]);
  const single = page.locator(".enemy:visible .lane").first();
  const lane = await single.evaluate(({ clientWidth, clientHeight }) => [
    clientWidth,
    clientHeight,
  ]);
  const bars = await single
    .locator("rect")
    .evaluateAll((all) => all.map((bar) => [bar.getBBox().width, bar.getBBox().height]));
  const drawn = bars.map(([width, height]) => [(width / lane[0]) * 55, (height / lane[1]) * 6]);
  assert.deepEqual(drawn.flat().map(Math.round), [30, 5, 5, 4, 20, 4]);
  await page.locator(".enemy summary:visible").click();
  assert.match((await visible(page, ".enemy pre"))[0], /^TROLL: 120 health/);
  assert.deepEqual(troubles, []);
});

test("Redguard's heads are on each printed sheet", async () => {
  const { page } = await openReport("fixtures/redguard/clean");
  const sheets = (await printed(page)).filter((sheet) => /^\s*attack\d+ /m.test(sheet));
  assert(sheets.length > 3);
  for (const sheet of sheets) assert.match(sheet, /Attack +Damage +Range/);
});

for (const source of ["redguard/faulty", "redguard/arena", "gothic2"]) {
  test(`in ${source}, no bar hides the focus and no narrow screen breaks a label`, async () => {
    const { page } = await openReport(`fixtures/${source}`, {
      viewport: { width: 1100, height: 400 },
    });
    assert.deepEqual(await coveredStops(page, 80), []);
    for (const width of [320, 390]) {
      await page.setViewportSize({ width, height: 700 });
      assert.deepEqual(await brokenLabels(page), []);
    }
  });
}

test("the filter needs no accents", async () => {
  const { page } = await openReport(write(`${temporaryFolder()}/COMBAT.INI`, "[misc]\nWölfe=1\n"));
  await page.getByRole("searchbox").fill("wolfe");
  assert.equal(await page.locator("mark").first().innerText(), "Wölfe");
});

test("signs in the filter are only text", async () => {
  const { page, troubles } = await openReport("fixtures/gothic2");
  for (const typed of ["(", "[a", "\\", "*", "_", "a a", "1/3", "-", "0 0"]) {
    await page.getByRole("searchbox").fill(typed);
    assert.match(await page.locator("#matches").innerText(), /^\d+ of \d+$/);
  }
  assert.deepEqual(troubles, []);
});

for (const source of ["redguard/clean", "redguard/arena", "redguard/faulty", "gothic2"]) {
  test(`${source} passes axe-core, closed and opened, light and dark`, async () => {
    const { page } = await openReport(`fixtures/${source}`);
    assert.deepEqual(await barriers(page), []);
    await page.emulateMedia({ colorScheme: "dark" });
    await page
      .locator("details")
      .evaluateAll((lists) => lists.forEach((list) => (list.open = true)));
    assert.deepEqual(await barriers(page), []);
  });
}

for (const source of ["redguard/clean", "redguard/arena", "redguard/faulty", "gothic2"]) {
  test(`${source} fits any width, and follows the colour scheme`, async () => {
    const { page, troubles } = await openReport(`fixtures/${source}`);
    for (const width of [320, 700, 900, 1000, 1600]) {
      await page.setViewportSize({ width, height: 800 });
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const [ink, paper] = await page.evaluate(() => {
        const { color, backgroundColor } = getComputedStyle(document.body);
        return [color, backgroundColor].map((rgb) => Number(/\d+/.exec(rgb)[0]));
      });
      assert((colorScheme === "light" ? paper - ink : ink - paper) > 150, colorScheme);
    }
    assert.deepEqual(troubles, []);
  });
}
