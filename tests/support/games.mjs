import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as path from "node:path";

/** Both Gothic games' whole scripts, each laid out like `_work/Data`. They may not be redistributed. */
export const games = path.resolve(process.env.COMBAT_LS_GAMES ?? "");
assert(existsSync(`${games}/gothic2/Scripts`), `no scripts in COMBAT_LS_GAMES (${games})`);
