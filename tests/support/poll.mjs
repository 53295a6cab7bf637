import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

/** Long, because a loaded machine is slow; only a failing test waits it out. */
export const patience = Number(process.env.COMBAT_LS_TEST_SECONDS ?? 60) * 1000;

/** Runs `check` until it stops throwing, and returns its result. */
export async function eventually(check, milliseconds = patience) {
  const deadline = Date.now() + milliseconds;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(40);
    }
  }
}

/** Waits until the text that `read` gives matches every pattern, and returns that text. */
export function shows(read, ...patterns) {
  // A message goes away by itself, so the last text alone would not tell why a test failed.
  const seen = new Set();
  return eventually(async () => {
    const text = await read();
    seen.add(text);
    for (const pattern of patterns) {
      if (!pattern.test(text)) assert.fail(`No ${pattern} in:\n${[...seen].join("\n---\n")}`);
    }
    return text;
  });
}
