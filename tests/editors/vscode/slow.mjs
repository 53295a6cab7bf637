// The user and the server go on working while an action is listed, or still on its way.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";

import { place, read, temporaryFolder, write } from "../../support/files.mjs";
import { eventually, shows } from "../../support/poll.mjs";
import { server } from "../drivers/environment.mjs";
import { modWith } from "../letters.mjs";
import { contents } from "../scenarios.mjs";
import { assertUndone, code } from "./window.mjs";

/** Opens the folder with a server that holds a picked refactoring back. */
async function openSlowly(folder) {
  const own = temporaryFolder();
  const log = write(`${own}/log`, "");
  const script = `#!/bin/sh
if [ "$1" = --version ]; then exec "${server}" --version; fi
exec "${process.execPath}" "${import.meta.dirname}/../slow-server.mjs" "${log}" "${server}" "$@"
`;
  const program = write(`${own}/combat-ls`, script);
  fs.chmodSync(program, 0o755);
  write(`${folder}/.vscode/settings.json`, JSON.stringify({ "combat-ls.server.path": program }));
  await code.openFolder(folder);

  const holding = /holding (\d+)/;
  const listings = () => read(log).split("listed").length;
  return {
    held: () => shows(() => read(log), holding),
    async release() {
      process.kill(Number(holding.exec(await this.held())[1]), "SIGUSR2");
    },
    /** Waits until `change` has made VS Code list the actions again. */
    async listAgain(change) {
      const before = listings();
      await change();
      await eventually(() => assert(listings() > before));
    },
  };
}

async function pickAndMoveOn(slow, at, title) {
  await code.open(at);
  await code.act(title);
  await slow.held();
  await slow.listAgain(() => code.press("ArrowRight"));
}

test("a copy gets its tabs and its Undo though the cursor has moved", async () => {
  const { folder, tusker, constants } = modWith("Wolves");
  const [before, copy] = [contents(folder), `${folder}/FAI/FAI_TUSKER_Copy.d`];
  const slow = await openSlowly(folder);
  await pickAndMoveOn(slow, place(tusker, "FA_MY"), "Copy to a new tactic");
  await slow.release();
  await code.focusOn(copy);
  await code.ready(copy);
  await shows(() => read(constants), /FAI_TUSKER_COPY/);
  await assertUndone(folder, before);
});

test("a refusal is shown though the cursor has moved", async () => {
  const { folder, tusker } = modWith("Wolves");
  write(`${folder}/FAI/FAI_TUSKER_Copy.d`, "// Not listed, and not to be written over.\r\n");
  const before = contents(folder);
  const slow = await openSlowly(folder);
  await pickAndMoveOn(slow, place(tusker, "FA_MY"), "Copy to a new tactic");
  await slow.release();
  await shows(code.messages, /FAI_TUSKER_Copy\.d/);
  assert.deepEqual(contents(folder), before);
});

test("an edit for a text that has changed since is refused", async () => {
  const { folder, tusker } = modWith("Wolves");
  const before = contents(folder);
  const slow = await openSlowly(folder);
  await code.open(place(tusker, "FA_MY"));
  await code.act("Copy to a new tactic");
  await slow.held();
  await slow.listAgain(() => code.type("X"));
  await slow.release();
  await shows(code.messages, /A file has just changed/);
  assert.deepEqual(contents(folder), before);
});

/** Picks an action after `change` has made new findings arrive behind its menu. */
async function actAfter(slow, at, title, change) {
  await code.open(at);
  await code.listActions(title);
  await slow.listAgain(change);
  await code.takeAction(title);
}

test("a fix and a copy work though findings arrive while their menu is open", async () => {
  const { folder, tusker, late, constants, limits } = modWith("Wolves");
  const setRule = (line) => () => write(`${folder}/combat-ls.toml`, `[rules]\n${line}\n`);
  const slow = await openSlowly(folder);
  await actAfter(slow, place(late, "FA_MY"), "Raise", setRule('tactic-out-of-range = "hint"'));
  await code.saveChange(1);
  await shows(() => read(limits), /= 61/);

  const stopHints = setRule('idle-situation = "off"');
  await actAfter(slow, place(tusker, "FA_MY"), "Copy to a new tactic", stopHints);
  await slow.release();
  await shows(() => read(constants), /FAI_TUSKER_COPY/);
});

test("a fix from the light bulb works though findings arrive behind its menu", async () => {
  const folder = temporaryFolder();
  const file = write(`${folder}/COMBAT.INI`, "[attack00]\nelevaton=1\n");
  const slow = await openSlowly(folder);
  await code.open(place(file, "elevaton"));
  await code.page.locator(".lightBulbWidget:visible").click();
  await shows(() => code.text(".action-widget"), /Change to/);
  await slow.listAgain(() => write(`${folder}/combat-ls.toml`, '[rules]\nunknown-key = "hint"\n'));
  await code.takeAction("Change to");
  // Not the screen: a click on a bulb that is still moving can scroll the line out of sight.
  await code.save();
  await shows(() => read(file), /^\[attack00]\nelevation=1\n$/);
});

test("so does a copy to a new file, with its tabs and its Undo", async () => {
  const { folder, late, constants } = modWith("Wolves");
  write(late, read(late).replace("_60", "_40").replace("move[0]", "move[1]"));
  const settings = write(`${folder}/combat-ls.toml`, "");
  const slow = await openSlowly(folder);
  await code.open(place(late, "FA_MY"));
  await code.page.locator(".lightBulbWidget:visible").click();
  await shows(() => code.text(".action-widget"), /Copy to a new tactic/);
  await slow.listAgain(() => write(settings, '[rules]\nslot-gap = "hint"\n'));
  const before = contents(folder);
  await code.takeAction("Copy to a new tactic");
  await slow.release();
  await shows(() => read(constants), /FAI_\w+ = 41/);
  await shows(() => code.text(".tab.active"), /Copy/);
  await code.ready();
  await assertUndone(folder, before);
});

test("an action that another file's change has ended says so", async () => {
  const { folder, tusker, limits } = modWith("Wolves");
  const slow = await openSlowly(folder);
  const declareEarlier = () => write(limits, read(limits) + read(tusker));
  await actAfter(slow, place(tusker, "FA_MY"), "Copy to a new tactic", declareEarlier);
  await shows(code.messages, /A file has just changed/);
});
