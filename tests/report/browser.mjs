import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { pathToFileURL } from "node:url";

import { launchChromium } from "../support/chromium.mjs";
import { repository, temporaryFolder } from "../support/files.mjs";
import { patience } from "../support/poll.mjs";

const program = path.resolve(repository, process.env.COMBAT_LS ?? "target/release/combat-ls");

export const browser = await launchChromium();

/** Writes the report of `source` and opens it. `troubles` collects other requests and all errors. */
export async function openReport(source, screen = {}) {
  const file = path.join(temporaryFolder(), "report.html");
  execFileSync(program, ["report", source, "-o", file], { cwd: repository, stdio: "pipe" });
  const address = pathToFileURL(file).href;
  const page = await browser.newPage(screen);
  page.setDefaultTimeout(patience);
  const troubles = [];
  page.on("request", (request) => request.url() === address || troubles.push(request.url()));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.message));
  await page.goto(address);
  return { page, troubles };
}
