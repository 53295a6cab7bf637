// The choice between heroes, and the balancer's questions, on the Gothic 2 fixture.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";

import { repository } from "../support/files.mjs";
import { barriers, browser, openReport, program, visible } from "./browser.mjs";

after(() => browser.close());

const fixture = "fixtures/gothic2";
const rounded = (number) => Number(number.toFixed(2));

function shown(...options) {
  const command = ["show", fixture, "--format=json", ...options];
  return JSON.parse(execFileSync(program, command, { cwd: repository, stdio: "pipe" }));
}

test("each view answers as its command does, for the hero that is chosen", async () => {
  const { page, troubles } = await openReport(fixture);
  const answers = new Set();
  for (const hero of ["veteran", "PC_Hero"]) {
    await page.getByLabel("Count hits against").selectOption(hero);

    const { threats, later } = shown("--threats", "--hero", hero);
    for (const [section, list] of Object.entries({ threats, later })) {
      assert.deepEqual(
        await visible(page, `#${section} tbody th small`),
        list.map(({ name }) => name),
      );
      assert.deepEqual(
        await visible(page, `#${section} td:nth-child(2)`),
        list.map(({ hits, needs_critical }) => hits.best + (needs_critical ? ", if critical" : "")),
      );
    }

    const { weapons } = shown("--weapons-against", "Tusker", "--hero", hero);
    const best = weapons.find(({ usable, way }) => usable && way === "melee");
    const cell = page.locator('#best-weapons tr:has([href="#npc-Tusker"]) td').first();
    assert.equal(Number.parseFloat(await cell.innerText()), rounded(best.hits.mean));
    assert.equal(await cell.locator("a").first().getAttribute("href"), `#item-${best.name}`);

    const guilds = page.locator('select[name="guild"]');
    const labels = await guilds.locator("option").allTextContents();
    const tusker = shown("--npc", "Tusker", "--against", hero).npcs[0];
    await guilds.selectOption(labels.find((label) => label.includes(`guild ${tusker.guild},`)));
    const { armour } = shown("--armour-against", "Tusker", "--hero", hero);
    assert(armour.length > 1);
    for (const { name, hits } of armour) {
      const row = page.locator(`#armour-needed tr:has([href="#item-${name}"]) td`);
      assert.equal(Number(await row.innerText()), rounded(hits.mean));
    }
    answers.add(await page.locator("#npc-Tusker td:nth-child(5)").innerText());
  }
  assert.equal(answers.size, 2);
  assert.deepEqual(await barriers(page), []);
  assert.deepEqual(troubles, []);
});

test("a sorted column follows the hero", async () => {
  const { page } = await openReport(fixture);
  await page.locator("#npcs").getByRole("button", { name: "Hits", exact: true }).click();
  await page.getByLabel("Count hits against").selectOption("veteran");
  const cells = await visible(page, "#npcs td:nth-child(5)");
  const hits = cells.map((text) => Number.parseFloat(text)).filter(Number.isFinite);
  assert(new Set(hits).size > 3);
  assert.deepEqual(
    hits,
    hits.toSorted((a, b) => b - a),
  );
});
