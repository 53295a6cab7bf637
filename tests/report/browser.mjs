import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import * as path from "node:path";
import { pathToFileURL } from "node:url";

import { launchChromium } from "../support/chromium.mjs";
import { repository, temporaryFolder } from "../support/files.mjs";
import { patience } from "../support/poll.mjs";

export const program = path.resolve(
  repository,
  process.env.COMBAT_LS ?? "target/release/combat-ls",
);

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

/** How far down the first sheet of paper its text reaches, from 0 to 1. */
export async function firstSheetsFill(page) {
  const input = await page.pdf({ preferCSSPageSize: true, pageRanges: "1" });
  const boxes = execFileSync("pdftotext", ["-bbox", "-", "-"], { input, encoding: "utf8" });
  const bottoms = Array.from(boxes.matchAll(/yMax="([\d.]+)"/g), ([, y]) => Number(y));
  return Math.max(...bottoms) / Number(/height="([\d.]+)"/.exec(boxes)[1]);
}

/** Walks backwards with Shift+Tab, and gives each stop whose focus lies under something else. */
export async function coveredStops(page, stops) {
  await page.locator("main :is(a, summary, button):visible").last().focus();
  const covered = [];
  for (let stop = 0; stop < stops; stop++) {
    await page.keyboard.press("Shift+Tab");
    const problem = await page.evaluate(() => {
      const focused = document.activeElement;
      if (!focused.closest("main")) return "end";
      const { x, y, width, height } = focused.getClientRects()[0];
      const onTop = document.elementFromPoint(x + Math.min(width / 2, 5), y + height / 2);
      return focused.contains(onTop) ? undefined : focused.outerHTML;
    });
    if (problem === "end") break;
    if (problem) covered.push(problem);
  }
  return covered;
}

/** The texts of plots that lie over another. */
export function overlappingLabels(page) {
  return page.locator(".plot text:visible").evaluateAll((labels) => {
    const boxes = labels.map((label) => label.getBoundingClientRect());
    const overlaps = (a, index) =>
      boxes
        .slice(0, index)
        .some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    return labels.filter((_, at) => overlaps(boxes[at], at)).map((label) => label.textContent);
  });
}

/** The words of heads and names that are broken across lines, and the labels that are cut or overlap the next cell. */
export function brokenLabels(page) {
  return page.evaluate(() => {
    const broken = [];
    for (const label of document.querySelectorAll(
      "thead th, .sheets :is(summary, td), h1, h2, h3, .plot text, .ranking span",
    )) {
      if (!label.checkVisibility()) continue;
      const walker = document.createTreeWalker(label, NodeFilter.SHOW_TEXT);
      const edge = label.matches("th") ? label.getBoundingClientRect().right + 1 : innerWidth;
      while (walker.nextNode()) {
        for (const { 0: word, index } of walker.currentNode.data.matchAll(/\w+/g)) {
          const range = new Range();
          range.setStart(walker.currentNode, index);
          range.setEnd(walker.currentNode, index + word.length);
          const parts = [...range.getClientRects()];
          if (
            new Set(parts.map(({ top }) => top)).size > 1 ||
            parts.some(({ left, right }) => left < 0 || right > edge)
          )
            broken.push(word);
        }
      }
    }
    return broken;
  });
}
