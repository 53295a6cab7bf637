// Undo in mods that mix UTF-8 with a code page, where the extension has files read again.
import { test } from "node:test";

import { place, read, write } from "../../support/files.mjs";
import { shows } from "../../support/poll.mjs";
import { inUtf8, modWith } from "../letters.mjs";
import { assertSaved, contents } from "../scenarios.mjs";
import { assertUndone, code, configureUser } from "./window.mjs";

/** All in Windows-1252, but for the script with the constants. */
function mixedMod() {
  const mod = modWith("W\xf6lfe");
  write(mod.constants, inUtf8("// W\xf6lfe\r\nconst int FAI_TUSKER = 33;\r\n"));
  return { ...mod, copy: `${mod.folder}/FAI/FAI_TUSKER_Copy.d` };
}

/** Ends in the new script. */
async function copyTactic({ tusker, copy }) {
  await code.open(place(tusker, "FA_MY"));
  await code.act("Copy to a new tactic");
  await code.focusOn(copy);
  await code.ready(copy);
}

for (const [when, file, text] of [
  ["before the mod's language is known", "notes.txt", ""],
  ["once it is known", "combat-ls.toml", 'encoding = "windows-1252"\n'],
  [
    "where it isn't saved at once",
    ".vscode/settings.json",
    '{"files.refactoring.autoSave": false}',
  ],
]) {
  test(`one Undo takes back a copy that reached a closed UTF-8 script, ${when}`, async () => {
    const mod = mixedMod();
    write(`${mod.folder}/${file}`, text);
    const before = contents(mod.folder);
    await code.openFolder(mod.folder);
    await copyTactic(mod);
    await code.command("File: Save All");
    await shows(() => read(mod.constants), /FAI_TUSKER_COPY = 34/);
    await assertUndone(mod.folder, before);
  });
}

test("one Undo takes back a renumbering that reached a closed UTF-8 script", async () => {
  const mod = mixedMod();
  const before = contents(mod.folder);
  await code.openFolder(mod.folder);
  await code.open(place(mod.tusker, "FOCUS_3$03"));
  await code.rename("34");
  await shows(() => read(mod.constants), /FAI_TUSKER = 34/);
  await shows(() => code.text(".tab"), /Numbers\.d/);
  await code.ready(mod.tusker);
  await assertUndone(mod.folder, before);
});

test("an Undo that can't reach a file names it", async () => {
  const mod = mixedMod();
  await code.openFolder(mod.folder);
  await copyTactic(mod);
  await code.open({ file: mod.constants });
  await code.type("/");
  await code.save();
  await code.open({ file: mod.copy });
  await code.undo();
  await code.listsMessage(/only a part of the change\. The rest is still in .*Numbers\.d\./);
});

test("a rename in more files than get a tab says that Undo won't do", async () => {
  const mod = mixedMod();
  for (let number = 1; number <= 12; number += 1) {
    const npc = `instance Boar${number} (C_Npc) { fight_tactic = FAI_TUSKER; };\r\n`;
    write(`${mod.folder}/Story/Npc_${number}.d`, npc);
  }
  write(`${mod.folder}/Gothic.src`, "Story\\Numbers.d\r\nStory\\Npc_*.d\r\n");
  await code.openFolder(mod.folder);
  await code.open(place(mod.constants, "FAI_TUSKER"));
  await code.rename("FAI_BOAR");
  await shows(code.messages, /13 files were changed and saved/);
  await shows(() => read(`${mod.folder}/Story/Npc_12.d`), /FAI_BOAR/);
});

/** Types a letter, then presses Undo more often than that takes. */
async function assertUndoKeepsBytes(file, letters) {
  const before = read(file);
  await code.ready(file);
  await shows(code.screen, letters);
  await code.type("~");
  await shows(code.screen, /~/);
  for (let count = 0; count < 4; count += 1) await code.press("Control+z");
  await shows(() => code.text(".statusbar"), /Undo stops here/);
  await code.ready(file);
  await shows(code.screen, letters, /^[^~]*$/);
  await code.press("Control+Home");
  await code.type("/");
  await assertSaved(code, file, `/${before}`);
}

test("Undo doesn't bring back misread letters, but does one that the user removed", async () => {
  const { folder, constants } = mixedMod();
  await code.openFolder(folder);
  await code.open({ file: constants });
  await assertUndoKeepsBytes(constants, /Wölfe/);

  const before = read(constants);
  await code.open({ file: constants, column: 6 });
  await code.press("Delete");
  await assertSaved(code, constants, before.replace(inUtf8("\xf6"), ""));
  await code.undo();
  await assertSaved(code, constants, before);
});

test("nor those of a lone file in a code page", async () => {
  const { tusker } = mixedMod();
  await code.openAlone(tusker);
  await assertUndoKeepsBytes(tusker, /Wölfe/);
});

test("nor where the user has set an encoding for the language, which wins", async (t) => {
  await configureUser(t, { "[daedalus]": { "files.encoding": "windows1250" } });
  const { tusker } = modWith("\xb3\xf3d\x9f");
  await code.openAlone(tusker);
  await assertUndoKeepsBytes(tusker, /łódź/);
});
