import assert from "node:assert/strict";
import { after, test } from "node:test";

import { copyOf, place, read } from "../support/files.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { buildVsix, startVsCode } from "./drivers/vscode.mjs";
import { stalker } from "./scenarios.mjs";

const fixtures = copyOf();
const code = await startVsCode({
  vsixes: [buildVsix()],
  folder: fixtures,
  settings: { "workbench.colorTheme": "Dark Modern" },
});
after(code.stop);

const violations = [];
code.page.on("console", (message) => {
  if (/Content.Security.Policy.*nonce-/.test(message.text())) violations.push(message.text());
});

const report = code.page.frameLocator("iframe.webview").frameLocator("#active-frame");
const ini = `${fixtures}/redguard/clean/COMBAT.INI`;
const scrolled = () => report.locator("html").evaluate((root) => root.scrollTop);

async function assertCursorAt({ file, line }) {
  const name = file.split("/").at(-1);
  await eventually(async () => assert.equal(await code.cursor(), `${name}:${line}`));
}

test("the report follows an unsaved edit, and keeps its filter and scroll", async () => {
  const saved = read(ini);
  await code.open(place(ini, "damage=50$0"));
  await code.command("combat-ls: Show Combat Report");
  await shows(() => report.locator(".ranking li").first().innerText(), /Dragon attack37\s+50/);
  await shows(
    () => report.locator("body").evaluate((body) => getComputedStyle(body).colorScheme),
    /^dark$/,
  );
  await report.locator("[data-at][tabindex]").first().waitFor();

  await report.getByRole("searchbox").fill("melee");
  await report.locator("html").evaluate((root) => (root.scrollTop = 900));
  const matches = await report.locator("#matches").innerText();
  await code.page.locator(".tab").first().click();
  await code.focusOn(ini);
  await code.page.keyboard.type("7");

  await shows(() => report.locator(".ranking li").first().textContent(), /attack37507/);
  assert.equal(await report.getByRole("searchbox").inputValue(), "melee");
  assert.equal(await report.locator("#matches").innerText(), matches);
  assert.equal(await scrolled(), 900);
  assert.equal(read(ini), saved);
});

test("a click on an attack goes to its line", async () => {
  await report.getByRole("searchbox").fill("skeleton");
  await report.locator("th > b", { hasText: "attack15" }).click();
  await assertCursorAt(place(ini, "[attack15]"));
});

test("a click on a cell opens its script", async () => {
  await code.open({ file: `${fixtures}/gothic2/Fight.src` });
  await code.command("combat-ls: Show Combat Report");
  await report.locator("tbody", { hasText: "Moor Stalker" }).locator(".cell.melee").click();
  await assertCursorAt(place(`${fixtures}/${stalker}`, "FA_MY_W_FOCUS_"));
  assert.deepEqual(violations, []);
});

test("the panel names the mod and the file, and survives a reload", async () => {
  const tabs = () => code.text(".tab .label-name");
  await shows(tabs, /Report of gothic2: Fight\.src/);
  await Promise.all([code.page.waitForEvent("load"), code.command("Developer: Reload Window")]);
  await shows(() => report.locator("h1").innerText(), /^gothic2: Fight\.src$/);
  await shows(tabs, /Report of gothic2: Fight\.src/);
  await report.locator("[data-at][tabindex]").first().waitFor();
  await report.locator(".listed", { hasText: "slot-gap" }).getByText("warning").click();
  await assertCursorAt(place(`${fixtures}/${stalker}`, "move[3]"));
});
