import assert from "node:assert/strict";
import { test } from "node:test";

import { copyOf, place, write } from "../support/files.mjs";
import { shows } from "../support/poll.mjs";
import { startNeovim } from "./drivers/neovim.mjs";
import { letterScenarios } from "./letters.mjs";
import * as scenarios from "./scenarios.mjs";

const fixtures = copyOf();

scenarios.readingScenarios(startNeovim);
scenarios.editingScenarios(startNeovim);
scenarios.typingScenarios(startNeovim);
scenarios.copyScenarios(startNeovim);
letterScenarios(startNeovim);

test("a snippet in a CRLF file keeps its line ends, and the next fix hits the right line", async (t) => {
  const neovim = await startNeovim(t);
  const first = "instance FA_MY_W_FOCUS_1 (C_FightAI)\r\n{\r\n\tmove[1] = MOVE_RUN;\r\n};\r\n";
  const file = write(`${fixtures}/snippet/FAI_Snippet.d`, `// \x81\x8d\x8f\x90\r\nF\r\n${first}`);
  await neovim.open({ file, line: 2, column: 1 });
  await neovim.complete("A_MY_W_NOFOCUS", "FA_MY_W_NOFOCUS_1");
  const added = "instance FA_MY_W_NOFOCUS_1 (C_FightAI)\r\n{\r\n\tmove[0] = MOVE_TURN;\r\n};\r\n";
  const expected = `// \x81\x8d\x8f\x90\r\n${added}${first}`;
  await scenarios.assertSaved(neovim, file, expected);
  await scenarios.assertFinding(neovim, place(file, "move[1]"), "slot-gap");
  await neovim.act("gap");
  await neovim.saveChange(1);
  await scenarios.assertBytes(file, expected.replace("move[1]", "move[0]"));
});

test("a patch is indented with spaces", async (t) => {
  const neovim = await startNeovim(t);
  const file = write(`${fixtures}/indent/ini changes.TXT`, "x\n");
  await neovim.open({ file });
  await neovim.type("<Tab>");
  await scenarios.assertSaved(neovim, file, "        x\n");
});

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
  await neovim.call("show_lenses");
  await shows(() => neovim.call("lenses"), /\w/);
  await neovim.call("run_lens");
  await shows(() => neovim.call("quickfix_list"), /attack00=0/);
});
