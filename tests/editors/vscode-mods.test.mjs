import assert from "node:assert/strict";
import { after, test } from "node:test";

import { copyOf } from "../support/files.mjs";
import { games } from "../support/games.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { buildVsix, folderEncoding, startVsCode } from "./drivers/vscode.mjs";
import { cardScenarios, copyScenarios, layerScenarios } from "./mods.mjs";
import { scriptScenarios } from "./scripts.mjs";

const code = await startVsCode({ vsixes: [buildVsix()] });
after(code.stop);

test("opening only the games' folder finds their three mistakes", async () => {
  await code.openFolder(copyOf(games));
  const problems = await shows(
    code.problems,
    /FAI_Human_Master\.d[^]*?slot-overwritten[^]*?Ln 21,/,
    /FAI_Human_Strong\.d[^]*?slot-overwritten[^]*?Ln 100,/,
    /FAI_Snapper\.d[^]*?slot-gap[^]*?Ln 28,/,
  );
  await shows(() => code.text('[id="status.problems"]'), /^\s*0\s+3\b/);
  assert.equal(await code.page.locator(".tab").count(), 0, problems);
});

layerScenarios(code.startIn);
cardScenarios(async (t, folder) => {
  const editor = await code.startIn(t, folder);
  // A file that is opened before this is decoded again, which moves the cursor for a moment.
  await eventually(() => assert(folderEncoding(folder)));
  return editor;
});
copyScenarios(code.startIn);
scriptScenarios(code.startIn);
