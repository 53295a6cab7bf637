// Undo in mods that mix UTF-8 with a code page, where the extension has files read again.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { place, read, write } from "../support/files.mjs";
import { eventually, shows } from "../support/poll.mjs";
import { buildVsix, folderEncoding, startVsCode } from "./drivers/vscode.mjs";
import { inUtf8, modWith } from "./letters.mjs";
import { changeAndUndo } from "./mods.mjs";
import { assertHover, assertSaved } from "./scenarios.mjs";

const code = await startVsCode({ vsixes: [buildVsix()] });
after(code.stop);

const press = (key) => code.page.keyboard.press(key);

/** All in Windows-1252, but for the script with the constants. */
function mixedMod() {
  const mod = modWith("W\xf6lfe");
  write(mod.constants, inUtf8("// W\xf6lfe\r\nconst int FAI_TUSKER = 33;\r\n"));
  return mod;
}

async function start(t, { folder }) {
  const editor = await code.startIn(t, folder);
  await eventually(() => assert(folderEncoding(folder)));
  return editor;
}

/** Ends in the new script, and gives its path. */
async function copyTactic(editor, { folder, tusker }) {
  await editor.open(place(tusker, "FA_MY"));
  await editor.act("Copy to a new tactic");
  const copy = `${folder}/FAI/FAI_TUSKER_Copy.d`;
  await editor.focusOn(copy);
  return copy;
}

function copyAndUndo(editor, mod) {
  const check = () => assert.match(read(mod.constants), /FAI_TUSKER_COPY = 34/);
  return changeAndUndo(editor, mod.folder, () => copyTactic(editor, mod), check);
}

test("one Undo takes back a copy whose constant went into a closed UTF-8 script", async (t) => {
  const mod = mixedMod();
  const editor = await start(t, mod);
  await copyAndUndo(editor, mod);
  await code.page.waitForTimeout(4000);
  assert.doesNotMatch(await editor.messages(), /only a part/);
});

test("it does so once the mod's language is known", async (t) => {
  const mod = mixedMod();
  write(`${mod.folder}/combat-ls.toml`, 'encoding = "windows-1252"\n');
  await copyAndUndo(await start(t, mod), mod);
});

test("it does so where VS Code doesn't save such a change by itself", async (t) => {
  code.configureUser({ "files.refactoring.autoSave": false });
  t.after(() => code.configureUser({}));
  const mod = mixedMod();
  await copyAndUndo(await start(t, mod), mod);
});

test("one Undo takes back a renumbering that reached a closed UTF-8 script", async (t) => {
  const mod = mixedMod();
  const editor = await start(t, mod);
  const renumber = async () => {
    await assertHover(editor, place(mod.tusker, "FOCUS_3$03"), /[Tt]actic 33/);
    await editor.rename("34");
  };
  await changeAndUndo(editor, mod.folder, renumber, () =>
    assert.match(read(mod.constants), /FAI_TUSKER = 34/),
  );
});

test("an Undo that can't reach a file names it", async (t) => {
  const mod = mixedMod();
  const editor = await start(t, mod);
  const copy = await copyTactic(editor, mod);
  await editor.open({ file: mod.constants });
  await editor.type("/");
  await editor.open({ file: copy });
  await editor.undo();
  await shows(
    editor.messages,
    /only a part of the change\. The rest is still in Fight\.src, Numbers\.d\./,
  );
});

test("a rename in more files than get a tab says that Undo won't do", async (t) => {
  const mod = mixedMod();
  for (let number = 1; number <= 12; number += 1) {
    const npc = `instance Boar${number} (C_Npc) { fight_tactic = FAI_TUSKER; };\r\n`;
    write(`${mod.folder}/Story/Npc_${number}.d`, npc);
  }
  write(`${mod.folder}/Gothic.src`, "Story\\Numbers.d\r\nStory\\Npc_*.d\r\n");
  const editor = await start(t, mod);
  await assertHover(editor, place(mod.constants, "FAI_TUSKER"), /33/);
  await editor.rename("FAI_BOAR");
  await shows(editor.messages, /13 files were changed and saved/);
  await eventually(() => assert.match(read(`${mod.folder}/Story/Npc_12.d`), /FAI_BOAR/));
});

/** Types a letter, then presses Undo more often than that takes. */
async function assertUndoKeepsBytes(file, letters) {
  const before = read(file);
  await shows(code.screen, letters);
  await code.type("~");
  await shows(code.screen, /~/);
  for (let count = 0; count < 4; count += 1) await press("Control+z");
  await shows(() => code.text(".statusbar"), /Undo stops here/);
  await shows(code.screen, letters, /^[^~]*$/);
  await press("Control+Home");
  await code.type("/");
  await assertSaved(code, file, `/${before}`);
}

test("Undo doesn't bring back the misread letters of a UTF-8 script", async (t) => {
  const mod = mixedMod();
  await (await start(t, mod)).open({ file: mod.constants });
  await assertUndoKeepsBytes(mod.constants, /Wölfe/);
});

test("nor those of a lone file in a code page", async () => {
  const { tusker } = mixedMod();
  await code.openAlone(tusker);
  await assertUndoKeepsBytes(tusker, /Wölfe/);
});

test("nor where the user has set an encoding for the language", async (t) => {
  code.configureUser({ "[daedalus]": { "files.encoding": "windows1250" } });
  t.after(() => code.configureUser({}));
  const { tusker } = modWith("\xb3\xf3d\x9f");
  await code.openAlone(tusker);
  await assertUndoKeepsBytes(tusker, /łódź/);
});

test("Undo still brings back a letter that the user has removed and saved", async (t) => {
  const mod = mixedMod();
  const before = read(mod.constants);
  const editor = await start(t, mod);
  await editor.open({ file: mod.constants });
  await shows(editor.screen, /Wölfe/);
  await editor.open({ file: mod.constants, column: 5 });
  await press("Delete");
  await assertSaved(code, mod.constants, before.replace(inUtf8("\xf6"), ""));
  await editor.undo();
  await assertSaved(code, mod.constants, before);
});
