import { copyOf, repository, write } from "./files.mjs";

/** The Gothic 2 fixture with Beast_1 to Beast_60, which are more than a table shows at first. */
export function herdMod(folder = copyOf(`${repository}/fixtures/gothic2`)) {
  const numbers = Array.from({ length: 60 }, (_, index) => index + 1);
  const beasts = numbers.map(
    (n) => `instance Beast_${n} (Mst_Default_Moor_Stalker) {
  name = "Beast_${n}"; attribute[ATR_STRENGTH] = ${n === 60 ? 900 : 100 + n}; level = ${n};
};\n`,
  );
  const calls = numbers.map((n) => `Wld_InsertNpc (Beast_${n}, "A");\n`);
  write(
    `${folder}/Story/NPC/Herd.d`,
    `${beasts.join("")}func void Herd () {\n${calls.join("")}};\n`,
  );
  return folder;
}
