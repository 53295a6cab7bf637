import assert from "node:assert/strict";
import { test } from "node:test";

import { copyOf, place, write } from "../support/files.mjs";
import { shows } from "../support/poll.mjs";
import { startNeovim } from "./drivers/neovim.mjs";
import { letterScenarios } from "./letters.mjs";
import * as scenarios from "./scenarios.mjs";

const fixtures = copyOf();

scenarios.readingScenarios(startNeovim, fixtures);
scenarios.editingScenarios(startNeovim, fixtures);
letterScenarios(startNeovim);

test("other INI files, texts and D programs get no server", async (t) => {
  const neovim = await startNeovim(t);
  const { ini, programs } = scenarios.unrelatedFiles(fixtures);
  const filetypes = [
    ["dosini", ini],
    ["text", write(`${fixtures}/other/notes.txt`, "COMBAT.INI\n")],
    ...programs.map((program) => ["d", program]),
  ];
  for (const [filetype, file] of filetypes) {
    await neovim.call("open", { file, line: 1, column: 1 });
    assert.equal(await neovim.call("filetype"), filetype);
  }
  // By the time a later file has its answer, a server for these would have attached.
  const gap = place(`${fixtures}/${scenarios.stalker}`, "move[3]");
  await scenarios.assertFinding(neovim, gap, "slot-gap");
  for (const [, file] of filetypes) assert.equal(await neovim.call("clients", file), 0);
});

test("a script that Neovim takes for DTrace is served", async (t) => {
  const neovim = await startNeovim(t);
  const instance = "instance FA_MY_W_FOCUS_9 (C_FightAI) {\n\tmove[1] = MOVE_TURN;\n};\n";
  const file = write(`${fixtures}/dtrace/FAI_Log.d`, `// 12:30:45: tuned\n${instance}`);
  await scenarios.assertFinding(neovim, place(file, "move[1]"), "slot-gap");
  assert.equal(await neovim.call("filetype"), "dtrace");
});

test("settings reach the server", async (t) => {
  const neovim = await startNeovim(t);
  await neovim.call("configure", { engine: "opengothic" });
  await scenarios.assertFinding(neovim, scenarios.inertInOpenGothic(fixtures), "inert-move");
});

test("a code lens lists its references", async (t) => {
  const neovim = await startNeovim(t);
  await neovim.open(place(`${fixtures}/${scenarios.faultyIni}`, "[attack00]"));
  await shows(
    async () => (await neovim.call("quickfix_list")) || neovim.call("run_lens"),
    /attack00=0/,
  );
});
