// No byte may change outside an edit, in any encoding that modders use.
import { test } from "node:test";

import { place, read, repository, temporaryFolder, write } from "../support/files.mjs";
import { shows } from "../support/poll.mjs";
import { assertBytes, assertFinding, assertSaved } from "./scenarios.mjs";

/** One character for each byte. 81, 8D, 8F and 90 are the bytes that VS Code's Windows-1252 loses. */
export const samples = {
  "Windows-1250": "\x8fle \x8dava \xb3\xf3d\x9f \x81\x90",
  "Windows-1251": "\x81\x8d\x8f\x90 \xc2\xee\xeb\xea \xe8 \xee\xf0\xea",
  "Windows-1252": "Gr\xf6\xdfe W\xf6lfe \x81\x8d\x8f\x90",
  "UTF-8": Buffer.from("Łowca čůЏ Аля Wölfe").toString("latin1"),
};

export const inUtf8 = (text) => Buffer.from(text).toString("latin1");

const tactic = (number) => `instance FA_MY_W_FOCUS_${number} (C_FightAI) { move[0] = 6; };`;

/** A mod with `letters` in each file. Tactic 33 loads, and tactic 60 needs a higher limit. */
export function modWith(letters, folder = `${temporaryFolder()}/Mod`) {
  const file = (name, ...lines) =>
    write(`${folder}/${name}`, [`// ${letters}`, ...lines, ""].join("\r\n"));

  const original = read(`${repository}/fixtures/gothic2/_intern/Fight.d`);
  const lines = original.split(/\r?\n/).filter((line) => !/MAX_FIGHTAI|[^\0-~]/.test(line));
  file("_intern/Fight.d", ...lines);
  file(
    "Fight.src",
    "_intern\\Limits.d",
    "_intern\\Fight.d",
    "FAI\\FAI_Tusker.d",
    "FAI\\FAI_Late.d",
  );
  file("Gothic.src", "Story\\Numbers.d");
  return {
    folder,
    limits: file("_intern/Limits.d", `const int MAX_FIGHTAI = 50; // ${letters}`),
    constants: file("Story/Numbers.d", `/* ${letters} */ const int FAI_TUSKER = 33; // mod`),
    tusker: file("FAI/FAI_Tusker.d", tactic(33)),
    late: file("FAI/FAI_Late.d", tactic(60)),
  };
}

/** `start` gives a driver, for a test and the folder of its mod. */
export function letterScenarios(start, encodings = Object.keys(samples)) {
  for (const encoding of encodings) {
    test(`${encoding}: saving, a rename and a quick fix change no other byte`, async (t) => {
      const { folder, limits, constants, tusker, late } = modWith(samples[encoding]);
      const before = new Map([limits, constants, tusker].map((file) => [file, read(file)]));
      const number = place(tusker, "FOCUS_3$03");
      const editor = await start(t, folder);

      await editor.open(number);
      await editor.rename("34");
      // The editor may count the letters before the number otherwise than the server does.
      await shows(editor.messages, /Numbers\.d has letters .* on line 2/);
      await editor.open({ file: constants });
      await editor.open(number);
      await editor.rename("34");
      await editor.saveChange(2);
      await assertBytes(constants, before.get(constants).replace("33", "34"));
      await assertBytes(tusker, before.get(tusker).replace("33", "34"));

      await assertFinding(editor, place(late, "FA_MY"), "tactic-out-of-range");
      await editor.act("Raise `MAX_FIGHTAI` to");
      await editor.saveChange(1);
      await assertBytes(limits, before.get(limits).replace("50", "61"));

      const renamed = read(constants);
      await editor.open({ file: constants });
      await editor.type("/");
      await assertSaved(editor, constants, `/${renamed}`);
    });
  }
}
