import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { after } from "node:test";

import { copyOf, temporaryFolder, write } from "../support/files.mjs";
import { eventually } from "../support/poll.mjs";

/** The folder that comes out of the Windows zip. */
export const unpacked = process.env.COMBAT_LS_UNPACKED;
assert(unpacked, "COMBAT_LS_UNPACKED is not set: run .ci/windows");
const program = `${unpacked}/combat-ls.exe`;

const env = {
  ...process.env,
  LC_ALL: "C.UTF-8",
  WINEPREFIX: temporaryFolder(),
  WINEDEBUG: "-all",
  // Or Wine offers to download .NET and a browser.
  WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
};
// Wine's background programs would hold a test's pipes open, so they start first and stay.
execFileSync("wineserver", ["--persistent"], { env, stdio: "ignore" });
after(() => execFileSync("wineserver", ["--kill"], { env }));
execFileSync("wine", ["wineboot", "--init"], { env, stdio: "ignore" });

/** The zip's fixtures on drive C, as Windows and as this machine name the folder. */
export const windowsFolder = String.raw`C:\Meine Spiele\[Mod] ä`;
export const hostFolder = `${env.WINEPREFIX}/drive_c/Meine Spiele/[Mod] ä`;
fs.cpSync(copyOf(`${unpacked}/fixtures`), hostFolder, { recursive: true });

export function run(...args) {
  return spawnSync("wine", [program, ...args], { env, cwd: hostFolder, encoding: "utf8" });
}

/** Drops a path on the program, with a stand-in for the browser. Gives the page that it is sent. */
export async function drop(path) {
  const folder = temporaryFolder();
  const browser = write(`${folder}/browser`, `#!/bin/sh\nprintf %s "$1" >"$0.address"\n`);
  fs.chmodSync(browser, 0o755);
  const key = String.raw`HKCU\Software\Wine\WineBrowser`;
  execFileSync("wine", ["reg", "add", key, "/v", "Browsers", "/d", browser, "/f"], { env });
  run(path);
  return eventually(() =>
    fs.readFileSync(new URL(fs.readFileSync(`${browser}.address`, "utf8")), "utf8"),
  );
}

/**
 * Starts the server through cmd, which passes on the exit status that Windows would see. Wine 8's own
 * process can crash after the program has ended, while it takes down the threads that are left.
 */
export function serve() {
  const options = { env, cwd: unpacked, stdio: ["pipe", "pipe", "inherit"] };
  return spawn("wine", ["cmd", "/c", "combat-ls.exe", "--stdio"], options);
}

/** Runs a .bat as a double click does, and presses a key if it waits for one. */
export function runBatch(folder, name) {
  return spawnSync("wine", ["cmd", "/c", name], {
    env,
    cwd: folder,
    input: "\r\n",
    encoding: "utf8",
  });
}
