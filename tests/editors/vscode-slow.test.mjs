// The user and the server go on working while an action is listed, or still on its way.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { after, test } from "node:test";

import { copyOf, place, read, temporaryFolder, write } from "../support/files.mjs";
import { games } from "../support/games.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { server } from "./drivers/environment.mjs";
import { buildVsix, startVsCode } from "./drivers/vscode.mjs";
import { modWith } from "./letters.mjs";
import { changeAndUndo } from "./mods.mjs";

const slowServer = write(
  `${temporaryFolder()}/combat-ls`,
  `#!/bin/sh
if [ "$1" = --version ]; then exec "${server}" --version; fi
exec "${process.execPath}" "${import.meta.dirname}/slow-server.mjs" "${server}" "$@"
`,
);
fs.chmodSync(slowServer, 0o755);

const code = await startVsCode({ vsixes: [buildVsix()] });
after(code.stop);

/** The folder sets the path, since code-server doesn't always take it from the user's settings. */
function startSlowly(t, folder) {
  write(`${folder}/.vscode/settings.json`, JSON.stringify({ "combat-ls.server.path": slowServer }));
  return code.startIn(t, folder);
}

/** VS Code then lists the actions again, as it does when findings arrive. */
const moveCursor = () => code.page.keyboard.press("ArrowRight");

test("a copy gets its tabs and its Undo though the cursor has moved", async (t) => {
  const folder = copyOf(`${games}/gothic2`);
  const content = `${folder}/Scripts/Content`;
  const newScript = `${content}/FAI/FAI_WOLF_Copy.d`;
  const editor = await startSlowly(t, folder);
  const copy = async () => {
    await editor.open(place(`${content}/FAI/FAI_Wolf.d`, "FA_ENEMY_PREHIT_22"));
    await editor.act("Copy to a new tactic");
    await moveCursor();
    assert(!fs.existsSync(newScript), "The copy came too early");
    await editor.focusOn(newScript);
  };
  await changeAndUndo(editor, folder, copy, () =>
    assert.match(read(`${content}/AI/AI_Intern/AI_Constants.d`), /FAI_WOLF_COPY/),
  );
});

test("a refusal is shown though the cursor has moved", async (t) => {
  const folder = copyOf(`${games}/gothic1`);
  const corristo = `${folder}/Scripts/content/Story/NPC/KDF_402_Corristo.d`;
  const editor = await startSlowly(t, folder);
  await editor.open(place(corristo, "KDF_402_Corristo"));
  await editor.act("Give it its own copy");
  await moveCursor();
  assert.doesNotMatch(await editor.messages(), /No copy/, "The refusal came too early");
  await shows(editor.messages, /No copy is made/);
});

test("an edit for a text that has changed since is refused", async (t) => {
  const { folder, tusker, constants } = modWith("Wolves");
  const before = read(constants);
  const editor = await startSlowly(t, folder);
  await editor.open(place(tusker, "FA_MY"));
  await editor.act("Copy to a new tactic");
  await editor.type("X");
  await shows(editor.messages, /A file has just changed/);
  await editor.save();
  assert.equal(read(constants), before);
});

/** Picks an action after `change` has made new findings arrive behind its menu. */
function actAfter(editor, title, change) {
  const counts = () => editor.text("#status\\.problems");
  return editor.act(title, async () => {
    const before = await counts();
    change();
    await eventually(async () => assert.notEqual(await counts(), before));
    // Nothing shows when VS Code has listed the actions again.
    await code.page.waitForTimeout(2000);
  });
}

for (const [title, at, changed, expected] of [
  ["Copy to a new tactic", "tusker", "constants", /FAI_TUSKER_COPY/],
  ["Raise `MAX_FIGHTAI`", "late", "limits", /= 61/],
]) {
  test(`"${title}" works though findings arrive while its menu is open`, async (t) => {
    const mod = modWith("Wolves");
    const levels = '[rules]\nidle-situation = "off"\ntactic-out-of-range = "hint"\n';
    const editor = await code.startIn(t, mod.folder);
    await editor.open(place(mod[at], "FA_MY"));
    await actAfter(editor, title, () => write(`${mod.folder}/combat-ls.toml`, levels));
    await eventually(async () => {
      await editor.save();
      assert.match(read(mod[changed]), expected);
    });
  });
}

test("an action that another file's change has ended says so", async (t) => {
  const { folder, tusker, limits } = modWith("Wolves");
  const editor = await code.startIn(t, folder);
  await editor.open(place(tusker, "FA_MY"));
  const declareEarlier = () => write(limits, read(limits) + read(tusker));
  await actAfter(editor, "Copy to a new tactic", declareEarlier);
  await shows(editor.messages, /A file has just changed/);
});
