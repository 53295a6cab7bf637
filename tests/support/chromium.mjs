import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

/** The system's Chromium, which can reach nothing but this machine. */
export function launchChromium(...flags) {
  return chromium.launch({
    executablePath: execFileSync("which", ["chromium-headless-shell"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", ...flags],
  });
}
