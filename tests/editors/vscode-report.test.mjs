import assert from "node:assert/strict";
import { after, test } from "node:test";

import { copyOf, place, read, write } from "../support/files.mjs";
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

// VS Code's own page, which holds the report in a frame.
const holder = code.page.frameLocator("iframe.webview");
const report = holder.frameLocator("#active-frame");
const stalkersCell = report.locator("tbody", { hasText: "Moor Stalker" }).locator(".cell.melee");
const ini = `${fixtures}/redguard/clean/COMBAT.INI`;
const scrolled = () => report.locator("html").evaluate((root) => root.scrollTop);
const damageOf = (id) => () => report.locator(`#${id} .figure`).first().innerText();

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

test("links work from the moment a page shows, and it is not drawn twice", async () => {
  const first = await holder.locator("body").evaluateHandle((body) => {
    const seen = {};
    new MutationObserver(([{ target }], observer) => {
      observer.disconnect();
      seen.link = target.contentDocument.querySelector("[data-at][tabindex]");
      target.contentWindow.addEventListener("message", () => (seen.hasHeard = true));
    }).observe(body, { subtree: true, attributeFilter: ["id"] });
    return seen;
  });
  await code.open({ file: `${fixtures}/gothic2/Fight.src` });
  await code.command("combat-ls: Show Combat Report");
  await eventually(async () => assert(await first.evaluate((seen) => seen.hasHeard)));

  assert.equal(await first.evaluate((seen) => seen.link?.isConnected), true);
  assert.equal(await report.locator("script[src], link").count(), 0);
});

test("a click on a cell opens its script", async () => {
  await stalkersCell.click();
  await assertCursorAt(place(`${fixtures}/${stalker}`, "FA_MY_W_FOCUS_"));
  assert.deepEqual(violations, []);
});

test("the script is the active tab, even if VS Code learns late of the click", async () => {
  const news = await holder.locator("body").evaluateHandle(() => {
    const { postMessage } = MessagePort.prototype;
    const state = { isHeld: false, isSent: false };
    MessagePort.prototype.postMessage = function (message, ...rest) {
      if (message.channel !== "did-focus") return postMessage.call(this, message, ...rest);
      MessagePort.prototype.postMessage = postMessage;
      state.isHeld = true;
      const send = () => {
        postMessage.call(this, message, ...rest);
        state.isSent = true;
      };
      window.top.addEventListener("focusin", send, { once: true });
    };
    return state;
  });
  // The focus is polled, so it must stay away for a while before its return is news.
  await eventually(async () => {
    await code.open({ file: ini });
    await code.page.waitForTimeout(500);
    await report.locator("h1").click();
    await eventually(async () => assert((await news.jsonValue()).isHeld), 2000);
  });

  await stalkersCell.click();
  await eventually(async () => assert((await news.jsonValue()).isSent));
  await assertCursorAt(place(`${fixtures}/${stalker}`, "FA_MY_W_FOCUS_"));
});

test("the panel names the mod and the file, and survives a reload", async () => {
  const tabs = () => code.text(".tab .label-name");
  await shows(tabs, /Report of gothic2: Fight\.src/);
  await Promise.all([code.page.waitForEvent("load"), code.command("Developer: Reload Window")]);
  await shows(() => report.locator("h1").innerText(), /^gothic2: Fight\.src$/);
  await shows(tabs, /Report of gothic2: Fight\.src/);
  await report.locator(".listed", { hasText: "slot-gap" }).getByText("warning").click();
  await assertCursorAt(place(`${fixtures}/${stalker}`, "move[3]"));
});

test("a reload keeps the filter and the place", async () => {
  await code.open({ file: ini });
  await code.command("combat-ls: Show Combat Report");
  await shows(() => report.locator("h1").innerText(), /COMBAT\.INI/);
  await report.getByRole("searchbox").fill("melee");
  // Escape, which starts each command, would empty the box.
  await report.getByRole("searchbox").blur();
  await report.locator("html").evaluate((root) => (root.scrollTop = 1200));
  // VS Code stores a panel's state a moment later.
  await code.page.waitForTimeout(2000);
  await Promise.all([code.page.waitForEvent("load"), code.command("Developer: Reload Window")]);
  await shows(() => report.getByRole("searchbox").inputValue(), /^melee$/);
  assert.equal(await scrolled(), 1200);
  assert.match(await report.locator("#matches").innerText(), /^\d+ of \d+$/);
});

test("the report follows closed files that it has read, though no finding changes", async () => {
  const stack = `${fixtures}/redguard/stack`;
  const change = (file, old, text) =>
    write(`${stack}/${file}`, read(`${stack}/${file}`).replace(old, text));
  await code.open({ file: `${stack}/Mod List.txt` });
  await code.command("combat-ls: Show Combat Report");
  await shows(damageOf("attack02"), /^12$/);

  change("Mods/Harder Guards/INI Changes.txt", "damage = 12", "damage = 71");
  await shows(damageOf("attack02"), /^71$/);
  change("Game/backup/COMBAT.INI", "damage=4", "damage=44");
  await shows(damageOf("attack00"), /^44$/);
  change("Mods/Guard Kick/RTX Changes.txt", "Mind my boot", "Mind my heel");
  await shows(() => report.locator("#taunts").innerText(), /Mind my heel/);
});
