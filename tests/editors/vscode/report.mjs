import assert from "node:assert/strict";
import { test } from "node:test";

import { place, read, write } from "../../support/files.mjs";
import { herdMod } from "../../support/herd.mjs";
import { eventually, shows } from "../../support/poll.mjs";
import { assertCursor, plainCopyOf } from "../scenarios.mjs";
import { code } from "./window.mjs";

// VS Code's own page, which holds the report in a frame.
const holder = code.page.frameLocator("iframe.webview");
const report = holder.frameLocator("#active-frame");
const stalkersCell = report.locator("tbody", { hasText: "Moor Stalker" }).locator(".cell.melee");
const scrolled = () => report.locator("html").evaluate((root) => root.scrollTop);
const scrollTo = (top) => report.locator("html").evaluate((root, to) => (root.scrollTop = to), top);
const damageOf = (id) => () => report.locator(`#${id} .figure`).first().innerText();

async function showReport(at, title) {
  await code.open(at);
  await code.command("combat-ls: Show Combat Report");
  await shows(() => report.locator("h1").innerText(), title);
}

async function openCopyOf(fixture, settings = {}) {
  const folder = plainCopyOf(fixture);
  write(`${folder}/.vscode/settings.json`, JSON.stringify(settings));
  await code.openFolder(folder);
  return folder;
}

/** The last message of each kind that the report's holder has sent to VS Code. `hold` delays one kind. */
function overhear(hold) {
  return holder.locator("body").evaluateHandle((_, heldChannel) => {
    const { postMessage } = MessagePort.prototype;
    const heard = {};
    MessagePort.prototype.postMessage = function (message, ...rest) {
      const send = () => {
        postMessage.call(this, message, ...rest);
        heard[message.channel] = message.data ?? true;
      };
      if (message.channel !== heldChannel || heard.isHeld) return send();
      heard.isHeld = true;
      window.top.addEventListener("focusin", send, { once: true });
    };
    return heard;
  }, hold);
}

test("the report follows an unsaved edit, keeps its filter and scroll, and leads to a line", async () => {
  const folder = await openCopyOf("redguard/clean", { "workbench.colorTheme": "Dark Modern" });
  const ini = `${folder}/COMBAT.INI`;
  const saved = read(ini);
  await showReport(place(ini, "damage=50$0"), /COMBAT\.INI/);
  await shows(() => report.locator(".ranking li").first().innerText(), /Dragon attack37\s+50/);
  await shows(
    () => report.locator("body").evaluate((body) => getComputedStyle(body).colorScheme),
    /^dark$/,
  );

  await report.getByRole("searchbox").fill("melee");
  await scrollTo(900);
  const matches = await report.locator("#matches").innerText();
  await code.page.locator(".tab").first().click();
  await code.focusOn(ini);
  await code.type("7");

  await shows(() => report.locator(".ranking li").first().textContent(), /attack37507/);
  assert.equal(await report.getByRole("searchbox").inputValue(), "melee");
  assert.equal(await report.locator("#matches").innerText(), matches);
  assert.equal(await scrolled(), 900);
  assert.equal(read(ini), saved);

  await report.getByRole("searchbox").fill("skeleton");
  await report.locator("th > b", { hasText: "attack15" }).click();
  await assertCursor(code, place(ini, "[attack15]"));
});

test("links work from the moment a page shows, and it is not drawn twice", async () => {
  const violations = [];
  code.page.on("console", (message) => {
    if (/Content.Security.Policy.*nonce-/.test(message.text())) violations.push(message.text());
  });
  const folder = plainCopyOf("gothic2");
  const ini = write(`${folder}/COMBAT.INI`, "[attack00]\r\n");
  await code.openFolder(folder);
  await showReport({ file: ini }, /COMBAT\.INI/);
  const first = await holder.locator("body").evaluateHandle((body) => {
    const seen = {};
    new MutationObserver(([{ target }], observer) => {
      observer.disconnect();
      seen.link = target.contentDocument.querySelector("[data-at][tabindex]");
      target.contentWindow.addEventListener("message", () => (seen.hasHeard = true));
    }).observe(body, { subtree: true, attributeFilter: ["id"] });
    return seen;
  });
  await showReport({ file: `${folder}/Fight.src` }, /Fight\.src/);
  await eventually(async () => assert(await first.evaluate((seen) => seen.hasHeard)));

  assert.equal(await first.evaluate((seen) => seen.link?.isConnected), true);
  assert.equal(await report.locator("script[src], link").count(), 0);
  assert.deepEqual(violations, []);
});

test("a click opens its script as the active tab, even if VS Code learns late of it", async () => {
  const folder = await openCopyOf("gothic2");
  await showReport({ file: `${folder}/Fight.src` }, /Fight\.src/);
  const heard = await overhear("did-focus");
  await report.locator("h1").click();
  await eventually(async () => assert((await heard.jsonValue()).isHeld));

  await stalkersCell.click();
  await eventually(async () => assert((await heard.jsonValue())["did-focus"]));
  await assertCursor(code, place(`${folder}/FAI/FAI_Moor_Stalker.d`, "FA_MY_W_FOCUS_"));
});

test("a reload keeps the panel, its filter, its place and its links", async () => {
  const folder = await openCopyOf("redguard/clean");
  const ini = `${folder}/COMBAT.INI`;
  await showReport({ file: ini }, /COMBAT\.INI/);
  const heard = await overhear();
  await report.getByRole("searchbox").fill("melee");
  await scrollTo(1200);
  await shows(async () => String((await heard.jsonValue())["do-update-state"]), /1200/);
  await code.page.locator(".tab").first().click();
  await code.focusOn(ini);
  await Promise.all([code.page.waitForEvent("load"), code.command("Developer: Reload Window")]);

  await shows(() => report.getByRole("searchbox").inputValue(), /^melee$/);
  await shows(() => code.text(".tab .label-name"), /Report of .*: COMBAT\.INI/);
  assert.equal(await scrolled(), 1200);
  assert.match(await report.locator("#matches").innerText(), /^\d+ of \d+$/);
  await report.locator("th > b", { hasText: "attack15" }).click();
  await assertCursor(code, place(ini, "[attack15]"));
});

test("the report follows closed files that it has read, though no finding changes", async () => {
  const stack = await openCopyOf("redguard/stack");
  const change = (file, old, text) =>
    write(`${stack}/${file}`, read(`${stack}/${file}`).replace(old, text));
  await showReport({ file: `${stack}/Mod List.txt` }, /\w/);
  await shows(damageOf("attack02"), /^12$/);

  change("Mods/Harder Guards/INI Changes.txt", "damage = 12", "damage = 71");
  await shows(damageOf("attack02"), /^71$/);
  change("Game/backup/COMBAT.INI", "damage=4", "damage=44");
  await shows(damageOf("attack00"), /^44$/);
  change("Mods/Guard Kick/RTX Changes.txt", "Mind my boot", "Mind my heel");
  await shows(() => report.locator("#taunts").innerText(), /Mind my heel/);
});

test("an NPC from the plot stays open and in place while a word or the settings are half typed", async () => {
  const folder = herdMod(plainCopyOf("gothic2"));
  const [herd, settings] = [`${folder}/Story/NPC/Herd.d`, `${folder}/combat-ls.toml`];
  await code.openFolder(folder);
  await showReport(place(herd, "level = 60;$0"), /Fight\.src/);
  await report.getByLabel("Count hits against").selectOption("veteran");
  await report.locator('circle[data-to="npc-Beast_60"]').click();
  const row = report.locator("#npc-Beast_60");
  const top = () => row.evaluate((element) => Math.round(element.getBoundingClientRect().top));
  const before = await top();
  async function assertKept(words) {
    await shows(() => row.innerText(), words);
    assert(await row.locator(".card").isVisible());
    assert(Math.abs((await top()) - before) <= 2, `${await top()}, and was ${before}`);
  }

  await code.page.locator(".tab").first().click();
  await code.focusOn(herd);
  await code.type(" level = ");
  await assertKept(/mistake that stops the compiler/);
  await code.type("77;");
  await assertKept(/level 77[^]*bring down veteran/);

  const toml = read(settings);
  write(settings, "[heroes.");
  await assertKept(/bring down PC_Hero/);
  write(settings, toml);
  await assertKept(/bring down veteran/);
});

test("selecting a card's text stays in the report, and a click on its row leads to the line", async () => {
  const folder = await openCopyOf("gothic2");
  await showReport({ file: `${folder}/Fight.src` }, /Fight\.src/);
  const heard = await overhear();
  const row = report.locator("#npc-Tusker");
  await row.locator("summary").click();
  await row.locator("pre").dblclick({ position: { x: 10, y: 8 } });
  assert.match(await row.evaluate(() => getSelection().toString()), /Hauerb/);
  // This is sent after any link would have been.
  await report.getByLabel("Count hits against").selectOption("veteran");
  await shows(async () => String((await heard.jsonValue())["do-update-state"]), /veteran/);
  assert.equal((await heard.jsonValue()).onmessage?.message.at, undefined);

  await row.locator("td").first().click();
  await assertCursor(code, place(`${folder}/Story/NPC/Monsters.d`, "instance Tusker"));
  assert((await heard.jsonValue()).onmessage.message.at);
});
