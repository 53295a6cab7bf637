// The reader keeps his place: over a reload, and when an editor brings a newer report.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";

import { read, write } from "../support/files.mjs";
import { herdMod } from "../support/herd.mjs";
import { eventually } from "../support/poll.mjs";
import { barriers, browser, openReport, visible } from "./browser.mjs";

after(() => browser.close());
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

const hero = (page) => page.getByLabel("Count hits against");
const topOf = (locator) => locator.evaluate((row) => Math.round(row.getBoundingClientRect().top));
const assertAt = async (row, top) =>
  assert(Math.abs((await topOf(row)) - top) <= 2, `not at ${top}`);
const filter = (page, typed) => page.getByRole("searchbox").fill(typed);

/** As an editor does it. */
async function bringReport(page, folder) {
  const { page: newer } = await openReport(folder);
  const main = await newer.locator("main").innerHTML();
  await page.evaluate(
    (detail) => document.dispatchEvent(new CustomEvent("newreport", { detail })),
    { main },
  );
}

test("a reload keeps the hero, the filter, the order and the open card", async () => {
  const { page } = await openReport(herdMod());
  await hero(page).selectOption("veteran");
  await filter(page, "beast");
  await page.locator("#npcs").getByRole("button", { name: "Level" }).click();
  await page.locator("#npc-Beast_40 summary").click();
  const [names, top] = [
    await visible(page, ".npcs summary"),
    await topOf(page.locator("#npc-Beast_40")),
  ];
  await page.waitForFunction(() => history.state.opened.length > 0);
  await page.reload();
  await eventually(async () => assert.equal(await hero(page).inputValue(), "veteran"));
  assert.deepEqual(await visible(page, ".npcs summary"), names);
  assert.match(await page.locator("#npc-Beast_40").innerText(), /bring down veteran/);
  await assertAt(page.locator("#npc-Beast_40"), top);
});

test("an address leads to a folded row, in any letter case, also when it is typed later", async () => {
  const { page } = await openReport(herdMod());
  const address = page.url();
  await page.goto("about:blank");
  for (const [hash, name] of [
    ["#npc-Beast_60", /^Beast_60/],
    ["#NPC-beast_50", /^Beast_50/],
  ]) {
    await page.goto(address + hash);
    await eventually(async () => assert.match(await page.locator(":focus").innerText(), name));
    assert(await page.locator(":focus .card").isVisible());
    const top = await topOf(page.locator(":focus"));
    assert(top > 0 && top < 720, String(top));
  }
});

test("a card stays open and in place, also over a page that lacks it and its hero", async () => {
  const folder = herdMod();
  const [herd, settings] = [`${folder}/Story/NPC/Herd.d`, `${folder}/combat-ls.toml`];
  const [script, toml] = [read(herd), read(settings)];
  const { page, troubles } = await openReport(folder);
  await hero(page).selectOption("veteran");
  await page.locator('circle[data-to="npc-Beast_60"]').click();
  const row = page.locator("#npc-Beast_60");
  const top = await topOf(row);

  // A finding comes, and moves all rows down.
  write(herd, script.replace("level = 60;", "level = 60; lev"));
  await bringReport(page, folder);
  assert(await row.locator(".card").isVisible());
  await assertAt(row, top);

  write(herd, "");
  write(settings, "");
  await bringReport(page, folder);
  assert.equal(await row.count(), 0);

  write(herd, script);
  write(settings, toml);
  await bringReport(page, folder);
  assert.match(await row.innerText(), /bring down veteran/);
  await assertAt(row, top);
  assert.deepEqual(troubles, []);
});

test("a card and the heading follow the hero", async () => {
  const { page } = await openReport("fixtures/gothic2");
  await page.locator("#npc-Tusker summary").click();
  for (const [name, hits] of [
    ["veteran", 3],
    ["PC_Hero", 1],
  ]) {
    await hero(page).selectOption(name);
    assert.equal(await page.locator("#answers h2").innerText(), `For the hero ${name}`);
    assert.equal(await page.locator("#npc-Tusker td:nth-child(5)").innerText(), String(hits));
    const card = await page.locator("#npc-Tusker .card").innerText();
    assert.match(card, new RegExp(`\n  takes ${hits} hits? to bring down ${name} .*\n\nIn weapon`));
  }
});

test("filtering by an enemy keeps the armour table, and turns it to his guild", async () => {
  const { page } = await openReport("fixtures/gothic2");
  for (const [typed, guild] of [
    ["tusker", /^Hauerbär/],
    ["Mooskrote", /^Mooskröte/],
  ]) {
    await filter(page, typed);
    assert.equal(await page.locator("#armour-needed tbody:visible").count(), 2);
    assert.match(await page.locator('[name="guild"] :checked').textContent(), guild);
  }
  await filter(page, "slot-gap");
  assert.equal(await page.locator("#armour-needed:visible").count(), 0);
});

test("a number in the filter matches only as a whole", async () => {
  const { page } = await openReport(herdMod());
  await hero(page).selectOption("veteran");
  await filter(page, "duelist");
  const hits = () => visible(page, "#npcs td:nth-child(5)");
  const fraction = (await hits()).find((text) => /^\d+\.\d+$/.test(text));
  const whole = fraction.split(".")[0];
  await filter(page, `hits ${whole}`);
  assert(
    (await hits()).every((text) => Number.parseFloat(text) === Number(whole)),
    fraction,
  );
  for (const typed of [fraction, fraction.replace(".", ",")]) {
    await filter(page, `hits ${typed}`);
    assert.deepEqual(await hits(), [fraction]);
  }
  // Beast_59 has that level, but nobody needs so many hits.
  await filter(page, "hits 59");
  assert.deepEqual(await hits(), []);
});

test("a mod's own NPCs are marked, come first, are drawn on top, and can be shown alone", async () => {
  const { page, troubles } = await openReport("fixtures/installed/Ninja/Fierce_Tusker");
  const npcs = () => visible(page, "#npcs summary");
  const [first, ...games] = await npcs();
  assert.match(first, /Old_Tusker mod/);
  assert(games.length > 0 && !games.join().includes(" mod"), String(games));
  const last = page.locator("#npcs circle").last();
  assert.equal(await last.getAttribute("data-to"), "npc-Old_Tusker");
  assert.match(await last.getAttribute("class"), /mods/);
  await page.getByLabel("Show").selectOption("Only the mod's own");
  assert.deepEqual(await npcs(), [first]);
  assert.deepEqual(await barriers(page), []);
  await page.locator("#npcs circle").first().dispatchEvent("click");
  assert.equal((await npcs()).length, games.length + 1);
  assert.deepEqual(troubles, []);
});
