import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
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
  return { page, troubles, file };
}

export const visible = (page, selector) => page.locator(`${selector}:visible`).allInnerTexts();

/** What axe-core objects to, each with the first element that it concerns. */
export async function barriers(page) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8"));
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/** The text of each sheet of paper. */
export async function printed(page) {
  const pdf = await page.pdf({ preferCSSPageSize: true });
  const text = execFileSync("pdftotext", ["-layout", "-", "-"], { input: pdf, encoding: "utf8" });
  return text.split("\f").slice(0, -1);
}
