import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

/** The system's Chromium, which can reach nothing but this machine. */
export function launchChromium() {
  return chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}
