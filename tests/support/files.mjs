import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";

export const repository = path.resolve(import.meta.dirname, "../..");

const scratch = fs.mkdtempSync(path.join(tmpdir(), "combat-ls-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

export function temporaryFolder() {
  return fs.mkdtempSync(scratch + path.sep);
}

/** Latin-1 keeps every byte as one character, so equal texts are equal files. */
export function read(file) {
  return fs.readFileSync(file, "latin1");
}

export function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, "latin1");
  return file;
}

/** A writable copy, in a folder whose name each editor spells differently in a URI. */
export function copyOf(source = path.join(repository, "fixtures")) {
  const copy = path.join(temporaryFolder(), "[Mod] ä");
  for (const name of fs.readdirSync(source, { recursive: true })) {
    const file = path.join(source, name);
    if (fs.statSync(file).isFile()) write(path.join(copy, name), read(file));
  }
  return copy;
}

/** Where `marked` first stands in the file, at its `$0` if it has one. Counts from 1. */
export function place(file, marked) {
  const text = read(file);
  const start = text.indexOf(marked.replace("$0", ""));
  assert.notEqual(start, -1, `${file} lacks ${marked}`);
  const lines = text.slice(0, start + Math.max(marked.indexOf("$0"), 0)).split("\n");
  return { file, line: lines.length, column: lines.at(-1).length + 1 };
}
