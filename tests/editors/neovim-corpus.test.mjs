// The games' own scripts, which may not be redistributed: COMBAT_LS_CORPUS names their folder.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";

import { copyOf, place, read, write } from "../support/files.mjs";
import { shows } from "../support/poll.mjs";
import { startNeovim } from "./drivers/neovim.mjs";
import { assertFinding, assertHover } from "./scenarios.mjs";

const original = process.env.COMBAT_LS_CORPUS;
assert(existsSync(`${original}/gothic2`), `no scripts in COMBAT_LS_CORPUS (${original})`);
const corpus = copyOf(original);

test("the snapper's dead move is flagged", async (t) => {
  const at = { file: `${corpus}/gothic2/FAI/FAI_Snapper.d`, line: 28, column: 2 };
  await assertFinding(await startNeovim(t), at, "slot-gap");
});

test("the skeleton's odds are shown", async (t) => {
  const at = place(`${corpus}/gothic1/AI/FAI/FAI_Skeleton.d`, "FA_MY_W_FOCUS_17");
  await assertHover(await startNeovim(t), at, /1\/2/, /1\/3/, /1\/6/);
});

test("a changed FAI_WOLF is flagged without a restart", async (t) => {
  const neovim = await startNeovim(t);
  const file = `${corpus}/gothic2/AI/AI_Intern/AI_Constants.d`;
  const wolf = place(file, "int $0FAI_WOLF");
  await assertHover(neovim, wolf, /[Tt]actic 22/);
  assert.equal(await neovim.findings(), "");

  await neovim.call("keys", ":s/22/49/<CR>");
  await shows(neovim.findings, /undefined-tactic/);
  await neovim.call("keys", "u:edit %:h/../../FAI/FAI_Wolf.d<CR>:bwipeout #<CR>");
  await shows(neovim.cursor, /^FAI_Wolf\.d/);

  // Now closed, the file changes behind the editor's back.
  write(
    file,
    read(file).replace(/(FAI_WOLF\s*=\s*)22/, (_, start) => `${start}49`),
  );
  await shows(() => neovim.call("findings_in", file), new RegExp(`${wolf.line}:undefined-tactic`));
});
