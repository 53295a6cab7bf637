import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { repository } from "./files.mjs";

/** The block of code in a page of the docs that holds `words`, so that tests try what users read. */
export function documented(page, words) {
  const blocks = readFileSync(`${repository}/${page}`, "utf8").matchAll(/^```\w*\n(.*?)^```/gms);
  const block = [...blocks].find(([, code]) => code.includes(words));
  assert(block, `${page} has no block with ${words}`);
  return block[1];
}
