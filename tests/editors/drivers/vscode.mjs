import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import * as path from "node:path";

import { launchChromium } from "../../support/chromium.mjs";
import { read, repository, temporaryFolder, write } from "../../support/files.mjs";
import { eventually, patience, shows } from "../../support/poll.mjs";
import { editors, server } from "./environment.mjs";

const quietWorkbench = {
  "chat.disableAIFeatures": true,
  "editor.wordBasedSuggestions": "off",
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function buildVsix() {
  const vsix = `${temporaryFolder()}/combat-ls.vsix`;
  const script = `${repository}/editors/vscode/scripts/package.mjs`;
  execFileSync(process.execPath, [script, "--server", server, "--out", vsix]);
  return vsix;
}

export function folderEncoding(folder) {
  return JSON.parse(read(`${folder}/.vscode/settings.json`))["files.encoding"];
}

/** Installs the .vsix files into a new VS Code, opens `folder` in Chromium, and drives it. */
export async function startVsCode({ vsixes, folder, trusted = true, settings = {}, screen = {} }) {
  const home = temporaryFolder();
  const env = { HOME: home, PATH: process.env.PATH, LANG: "C.UTF-8", EXTENSIONS_GALLERY: "{}" };
  const configureUser = (values) =>
    write(`${home}/data/User/settings.json`, JSON.stringify({ ...quietWorkbench, ...values }));
  configureUser(settings);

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
    browser = await launchChromium();
    const page = await browser.newPage(screen);
    page.setDefaultTimeout(patience);
    const driver = drive(page, address);
    if (folder) await driver.openFolder(folder);
    /** For the scenarios that bring their own mod, and save all its files at once. */
    async function startIn(_, modFolder) {
      await driver.openFolder(modFolder);
      return { ...driver, save: () => driver.command("File: Save All") };
    }
    return { ...driver, configureUser, startIn, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function drive(page, address) {
  const press = (key) => page.keyboard.press(key);
  const text = async (selector) =>
    (await page.locator(selector).allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
  const status = async (name) => (await text(`[id="status.editor.${name}"]`)).trim();

  /** Types into Quick Open, and takes the first row once it is the one named. */
  async function pick(query, row) {
    await eventually(async () => {
      await press("Escape");
      await press("Control+p");
      await page.locator(".quick-input-box input").fill(query, { timeout: 5000 });
      await page.locator(".quick-input-list .focused", { hasText: row }).waitFor({ timeout: 5000 });
    });
    await press("Enter");
  }
  async function cursor() {
    const line = /^Ln (\d+),/.exec(await status("selection"))?.[1];
    return `${await text(".editor-group-container.active .tab.active .label-name")}:${line}`;
  }
  /** A file shows before its editor has the focus, and keys sent in between are lost. */
  function focusOn(file, timeout = patience) {
    const uriPath = file.split("/").map(encodeURIComponent).join("/");
    const editor = `.editor-instance .monaco-editor.focused[data-uri$="${uriPath}"]`;
    return page.locator(editor).waitFor({ timeout });
  }
  /** The popup is asked for afresh, since one that is open never learns of a later answer. */
  async function freshHover() {
    // On an open popup these keys give it the focus, so that Escape is sure to close it.
    if (!(await text(".monaco-hover:visible")).includes("Loading")) {
      await press("Control+k");
      await press("Control+i");
    }
    await page.waitForTimeout(500);
    const shown = await text(".monaco-hover:visible");
    if (shown && !shown.includes("Loading")) await press("Escape");
    return shown;
  }

  const look = async () => [await text(".tab"), await cursor(), await text(".view-line")];
  /** A change to several files goes on to open their tabs, and keys sent meanwhile land in a script. */
  async function confirmChange() {
    await press("Enter");
    await eventually(async () => {
      const before = await look();
      await page.waitForTimeout(1500);
      assert.deepEqual(await look(), before);
    });
  }

  async function listActions(title) {
    const action = page.locator(".action-widget .action", { hasText: title });
    await eventually(async () => {
      await press("Escape");
      await press("Control+.");
      await action.waitFor({ timeout: 5000 });
    });
  }

  return {
    page,
    text,
    status,
    cursor,
    focusOn,
    async openFolder(folder) {
      await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
      await page.locator(".explorer-item").first().waitFor();
    },
    /** A window with one file and no folder, as a double click on the file gives. */
    async openAlone(file) {
      const uri = `vscode-remote://${new URL(address).host}${encodeURI(file)}`;
      const payload = encodeURIComponent(JSON.stringify([["openFile", uri]]));
      await page.goto(`${address}?ew=true&payload=${payload}`);
      await focusOn(file);
    },
    command: (title) => pick(`>${title}`, title),
    /** `row` tells the file from others of its name. */
    async open({ file, line = 1, column = 1, row = path.basename(file) }) {
      const name = path.basename(file);
      // For a moment the list still has its earlier rows, and one of them may have this name too.
      await eventually(async () => {
        await pick(`${file}:${line}:${column}`, row);
        await eventually(async () => {
          assert.equal(await cursor(), `${name}:${line}`);
          await focusOn(file, 1000);
        }, 10_000);
      });
    },
    colourOf: (word) =>
      page
        .locator(".view-line > span > span", { hasText: word })
        .first()
        .evaluate((span) => getComputedStyle(span).color),
    findings: freshHover,
    hover: freshHover,
    jump: () => press("F12"),
    async complete(typed) {
      await press("End");
      await page.keyboard.type(typed);
      await eventually(async () => {
        await press("Escape");
        await press("Control+Space");
        await page.locator(".suggest-widget.visible .focused").waitFor({ timeout: 5000 });
      });
      await press("Enter");
    },
    async fix() {
      await eventually(async () => {
        await press("Escape");
        await press("Control+.");
        await page.locator(".action-widget .action.focused").waitFor({ timeout: 5000 });
      });
      await press("Enter");
    },
    screen: () => text(".editor-group-container.active .view-line"),
    messages: () => text(".notification-list-item, .monaco-editor-overlaymessage"),
    type: (typed) => page.keyboard.type(typed),
    listActions,
    async act(title, whileListed = async () => {}) {
      await listActions(title);
      await whileListed();
      await eventually(async () => {
        if ((await text(".action-widget .action.focused")).includes(title)) return;
        await press("ArrowDown");
        assert.fail(`${title} is not chosen`);
      });
      await confirmChange();
    },
    async rename(name) {
      await eventually(async () => {
        await press("Escape");
        await press("F2");
        // The box shows before it has the focus, and keys sent in between go into the script.
        const box = page.locator(".rename-input:visible:focus");
        await box.fill(name, { timeout: 5000 });
        assert.equal(await box.inputValue({ timeout: 5000 }), name);
      });
      await confirmChange();
    },
    /** One undo, in whichever file the change has left the user, takes back all of it. */
    async undo() {
      // After an undo during a save, VS Code takes the file for saved, and no sign tells of a save's end.
      await page.waitForTimeout(3000);
      await page.locator(".editor-instance .monaco-editor.focused").waitFor();
      await press("Control+z");
      // Only after a rename does VS Code ask first.
      const inAllFiles = page.getByRole("button", { name: /^Undo in \d+ Files/ });
      await inAllFiles.click({ timeout: 5000 }).catch(() => {});
    },
    async problems() {
      if (!(await page.locator(".markers-panel:visible").count())) await press("Control+Shift+m");
      await page.locator(".markers-panel:visible").waitFor();
      return text(".markers-panel");
    },
    save: () => press("Control+s"),
  };
}
