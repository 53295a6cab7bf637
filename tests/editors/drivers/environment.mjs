import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

import { repository, temporaryFolder } from "../../support/files.mjs";

const cache = process.env.XDG_CACHE_HOME ?? path.join(homedir(), ".cache");

export const editors = path.join(cache, "combat-ls/editors");
export const server = path.resolve(repository, process.env.COMBAT_LS ?? "target/release/combat-ls");

assert(fs.existsSync(editors), `${editors} is missing: run .ci/install`);
assert(fs.existsSync(server), `${server} is missing: run cargo build --release`);

/** The command line, to see what the game would make of the saved files. */
export function run(...args) {
  return spawnSync(server, args, { encoding: "utf8", maxBuffer: 64 << 20 });
}

/** The environment of a new user who has installed the server and nothing else. */
export function newUser() {
  const home = temporaryFolder();
  fs.mkdirSync(`${home}/bin`);
  fs.symlinkSync(server, `${home}/bin/combat-ls`);
  return { HOME: home, PATH: `${home}/bin:${process.env.PATH}`, LANG: "C.UTF-8" };
}
