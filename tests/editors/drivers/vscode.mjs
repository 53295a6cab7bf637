// Each step acts once, and then waits for a state that it only reads.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import * as path from "node:path";

import { launchChromium } from "../../support/chromium.mjs";
import { read, repository, temporaryFolder, write } from "../../support/files.mjs";
import { eventually, patience, shows } from "../../support/poll.mjs";
import { editors, server } from "./environment.mjs";

const quietWorkbench = {
  "chat.disableAIFeatures": true,
  // One that comes late moves the text, which closes a popup.
  "editor.codeLens": false,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** A window lives for seconds, so optimizing its code costs more than it saves. */
const shortLivedPages = "--js-flags=--no-turbofan --no-maglev --min-semi-space-size=64";

export function buildVsix() {
  const vsix = `${temporaryFolder()}/combat-ls.vsix`;
  const script = `${repository}/editors/vscode/scripts/package.mjs`;
  execFileSync(process.execPath, [script, "--server", server, "--out", vsix]);
  return vsix;
}

export function folderEncoding(folder) {
  return JSON.parse(read(`${folder}/.vscode/settings.json`))["files.encoding"];
}

/** Installs the .vsix files into a new VS Code, and drives it in Chromium. */
export async function startVsCode({ vsixes, trusted = true, settings = {}, screen = {} }) {
  const home = temporaryFolder();
  const env = { HOME: home, PATH: process.env.PATH, LANG: "C.UTF-8", EXTENSIONS_GALLERY: "{}" };
  const writeSettings = (values) =>
    write(`${home}/data/User/settings.json`, JSON.stringify({ ...quietWorkbench, ...values }));
  writeSettings(settings);

  const node = `${editors}/bin/node`;
  const codeServer = [
    `${editors}/share/code-server/out/node/entry.js`,
    `--user-data-dir=${home}/data`,
  ];
  execFileSync(node, [...codeServer, ...vsixes.map((vsix) => `--install-extension=${vsix}`)], {
    env,
  });

  const flags = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-proxy"];
  flags.push("--disable-telemetry", "--disable-update-check");
  if (trusted) flags.push("--disable-workspace-trust");
  // Its own process group, so that the extension host and the server end with it.
  const child = spawn(node, [...codeServer, ...flags], { env, detached: true });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += data));

  let browser;
  async function stop() {
    await browser?.close();
    process.kill(-child.pid, "SIGKILL");
  }
  try {
    const listening = /listening on (http\S+)\n/;
    const [, address] = listening.exec(await shows(() => output, listening));
    browser = await launchChromium(shortLivedPages);
    const page = await browser.newPage(screen);
    page.setDefaultTimeout(patience);
    const driver = drive(page, address);

    let changes = 0;
    /** A window may start from the settings that the last one knew, so one loads them first. */
    async function configureUser(values) {
      const title = `Settings ${++changes}`;
      writeSettings({ ...values, "window.title": title });
      await page.goto(`${address}?ew=true`);
      await eventually(async () => assert.equal(await page.title(), title));
    }
    await configureUser(settings);
    return { ...driver, configureUser, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** People type a word in one burst, and take longer between words. A list opens in such a pause. */
function pauseAfter(key, next = "") {
  return /\p{L}/u.test(key) && /\p{L}/u.test(next) ? 15 : 120;
}

function drive(page, address) {
  const press = (key) => page.keyboard.press(key);
  const text = async (selector) =>
    (await page.locator(selector).allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
  const status = async (name) => (await text(`[id="status.editor.${name}"]`)).trim();
  const suggestions = () => text(".suggest-widget.visible .monaco-list-row");
  let openedFolder;
  const inFolder = (file) => (openedFolder ? file.replace(`${openedFolder}/`, "") : file);

  /** Our item in the status bar says so once the letters are safe and the server has settled. */
  function ready(file) {
    const item = page.locator('[id="combat-ls.combat-ls.status"]');
    const words = file ? `Ready for ${inFolder(file)}` : "Ready";
    return eventually(async () => {
      const label = await item.getAttribute("aria-label");
      assert(label.includes(words), label);
    });
  }

  /** Types into Quick Open, and takes the first row once it has all the words. */
  async function pick(query, ...words) {
    await press("Control+p");
    await page.locator(".quick-input-box input:focus").fill(query);
    let row = page.locator(".quick-input-list .focused");
    for (const hasText of words) row = row.filter({ hasText });
    await row.waitFor();
    await press("Enter");
  }
  const command = (title) => pick(`>${title}`, title);

  /** Those on the screen. The page has them in the order in which they were drawn. */
  function lines() {
    return page
      .locator(".editor-group-container.active .view-line")
      .evaluateAll((all) =>
        all
          .toSorted((a, b) => a.offsetTop - b.offsetTop)
          .map((line) => line.textContent.replaceAll("\u00a0", " ").trimEnd()),
      );
  }
  async function cursor() {
    const line = /^Ln (\d+),/.exec(await status("selection"))?.[1];
    return `${await text(".editor-group-container.active .tab.active .label-name")}:${line}`;
  }
  /** A file shows before its editor has the focus, and keys sent in between are lost. */
  function focusOn(file) {
    const uriPath = file.split("/").map(encodeURIComponent).join("/");
    return page
      .locator(`.editor-instance .monaco-editor.focused[data-uri$="${uriPath}"]`)
      .waitFor();
  }

  /** A resting pointer opens popups of its own, and closes a hover that appears under it. */
  const parkPointer = () => page.mouse.move(0, 0);
  async function click(locator) {
    await locator.first().click();
    await parkPointer();
  }

  const actions = page.locator(".action-widget .action");
  const refusal = page.locator(".monaco-editor-overlaymessage", { hasText: "No code actions" });
  async function listActions(title) {
    await page.locator('.lightBulbWidget:visible, [class*="gutter-lightbulb"]').first().waitFor();
    const wanted = actions.filter({ hasText: title }).first();
    await press("Control+.");
    await wanted.or(refusal).first().waitFor();
    // On a busy machine VS Code may drop the request for one of its own, and says so. No state tells of that before.
    if (await wanted.isVisible()) return;
    await press("Control+.");
    await wanted.waitFor();
  }
  const chosen = () => text(".action-widget .action.focused");
  async function takeAction(title) {
    for (let moves = 0; !(await chosen()).includes(title); moves += 1) {
      assert(moves < 20, `${title} can't be reached`);
      await press("ArrowDown");
    }
    await press("Enter");
  }

  const allSaved = () => eventually(async () => assert.equal(await text(".tab.dirty"), ""));

  return {
    page,
    press,
    text,
    status,
    cursor,
    focusOn,
    ready,
    command,
    suggestions,
    allSaved,
    /** A new window. One without a mod never gets ready, so it waits only for its files. */
    async openFolder(folder, { hasMod = true } = {}) {
      openedFolder = folder;
      await parkPointer();
      await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
      await page.locator(".explorer-item").first().waitFor();
      if (hasMod) await ready();
    },
    /** A window with one file and no folder, as a double click on the file gives. */
    async openAlone(file) {
      openedFolder = undefined;
      const uri = `vscode-remote://${new URL(address).host}${encodeURI(file)}`;
      const payload = encodeURIComponent(JSON.stringify([["openFile", uri]]));
      await page.goto(`${address}?ew=true&payload=${payload}`);
      await focusOn(file);
    },
    async open({ file, line = 1, column = 1, hasMod = true }) {
      const [name, parent] = [path.basename(file), path.dirname(inFolder(file))];
      await pick(`${file}:${line}:${column}`, name, parent === "." ? name : path.basename(parent));
      await focusOn(file);
      if (hasMod) await ready(file);
      await eventually(async () => assert.equal(await cursor(), `${name}:${line}`));
    },
    colourOf: (word) =>
      page
        .locator(".view-line > span > span", { hasText: word })
        .first()
        .evaluate((span) => getComputedStyle(span).color),
    async hover(...patterns) {
      await parkPointer();
      await press("Control+k");
      await press("Control+i");
      const popup = page.locator(".monaco-hover:visible");
      const shown = await shows(
        () => text(".monaco-hover:visible"),
        /^(?![^]*Loading)/,
        ...patterns,
      );
      await press("Escape");
      await popup.waitFor({ state: "hidden" });
      return shown;
    },
    async finding(rule) {
      await page.locator('[class^="cdr squiggly-"]').first().waitFor({ state: "attached" });
      return this.hover(rule);
    },
    jump: () => press("F12"),
    type: (typed) => page.keyboard.type(typed),
    async typeByHand(typed) {
      const keys = [...typed];
      for (const [index, key] of keys.entries()) {
        const delay = pauseAfter(key, keys[index + 1]);
        if (key === "\t") await page.keyboard.press("Tab", { delay });
        else await page.keyboard.type(key, { delay });
      }
    },
    /** Takes a row of the list that typing has opened. */
    accept: (label) =>
      click(
        page.locator(".suggest-widget.visible .monaco-list-row .label-name", { hasText: label }),
      ),
    async complete(typed, label) {
      await press("End");
      await this.typeByHand(typed);
      await this.accept(label);
    },
    screen: async () => (await lines()).join("\n"),
    lines,
    messages: () => text(".notification-list-item, .monaco-editor-overlaymessage"),
    /** Only three messages pop up within a moment. A fourth is just in the list behind the bell. */
    async listsMessage(pattern) {
      await command("Notifications: Show Notifications");
      await shows(() => text(".notifications-center .notification-list-item"), pattern);
      await press("Escape");
      await page.locator(".notifications-center").waitFor({ state: "hidden" });
    },
    listActions,
    takeAction,
    async act(title) {
      await listActions(title);
      await takeAction(title);
    },
    async rename(name) {
      await press("F2");
      // The box shows before it has the focus, and keys sent in between go into the script.
      await page.locator(".rename-input:visible:focus").fill(name);
      await press("Enter");
    },
    /** One undo, in whichever file the change has left the user, takes back all of it. */
    async undo() {
      // After an undo during a save, VS Code takes the file for saved.
      await allSaved();
      await page.locator(".editor-instance .monaco-editor.focused").waitFor();
      await press("Control+z");
      // After a rename, VS Code may ask first.
      const inAllFiles = page.getByRole("button", { name: /^Undo in \d+ Files/ });
      await inAllFiles.or(page.locator(".tab.dirty")).first().waitFor();
      if (await inAllFiles.count()) await inAllFiles.click();
    },
    async showProblems() {
      await press("Control+Shift+m");
      await page.locator(".markers-panel:visible").waitFor();
    },
    problems: () => text(".markers-panel"),
    /** Waits for the change that there is to save. */
    async save() {
      await page.locator(".tab.dirty").first().waitFor();
      await press("Control+s");
    },
    /** VS Code saves a change to several files by itself. */
    async saveChange(files) {
      if (files === 1) {
        await page.locator(".tab.dirty").waitFor();
        await command("File: Save All");
      }
    },
  };
}
