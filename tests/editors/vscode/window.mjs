// The one VS Code that all tests share. Each opens a fresh folder in it.
import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { after, afterEach } from "node:test";

import { temporaryFolder, write } from "../../support/files.mjs";
import { eventually } from "../../support/poll.mjs";
import { buildVsix, startVsCode } from "../drivers/vscode.mjs";
import { contents } from "../scenarios.mjs";

export const vsix = buildVsix();
export const code = await startVsCode({ vsixes: [vsix] });
after(code.stop);

afterEach(async (t) => {
  if (t.passed) return;
  const path = `${tmpdir()}/combat-ls-failed-${t.name.replace(/\W+/g, "-").slice(0, 40)}.png`;
  await code.page.screenshot({ path });
  t.diagnostic(`The window at the end: ${path}`);
});

/** For the scenarios that all editors share. */
export async function start(_, folder) {
  await code.openFolder(folder);
  return code;
}

export async function openFiles(files) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) write(`${folder}/${name}`, text);
  await code.openFolder(folder);
  return folder;
}

export async function configureUser(t, settings) {
  await code.configureUser(settings);
  t.after(() => code.configureUser({}));
}

/** Undoes the last change, after which the folder must be as it was `before`. */
export async function assertUndone(folder, before) {
  await code.undo();
  await code.page.locator(".tab.dirty").first().waitFor();
  // A new file is first emptied and then deleted, and a save in between would bring it back.
  await eventually(() => assert.deepEqual([...contents(folder).keys()], [...before.keys()]));
  // The extension stays busy for as long as it may still warn.
  await code.ready();
  assert.doesNotMatch(await code.messages(), /only a part/);
  await code.command("File: Save All");
  await eventually(() => assert.deepEqual(contents(folder), before));
}
