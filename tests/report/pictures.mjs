// Takes the pictures in docs/balance.md.
import { repository } from "../support/files.mjs";
import { browser, openReport } from "./browser.mjs";

try {
  for (const [name, source, colorScheme, height] of [
    ["redguard", "fixtures/redguard/arena", "light", 880],
    ["gothic", "fixtures/gothic2", "dark", 800],
  ]) {
    const { page } = await openReport(source, { colorScheme, viewport: { width: 1200, height } });
    const picture = { path: `${repository}/docs/images/report-${name}.png` };
    if (name !== "gothic") {
      await page.screenshot(picture);
      continue;
    }
    await page.locator("#npcs").getByRole("button", { name: "Damage" }).click();
    await page.locator(".npcs summary").first().click();
    await page.locator("search").evaluate((bar) => (bar.hidden = true));
    await page.locator("#tactics").screenshot(picture);
    await page.locator("#npcs").screenshot({ path: `${repository}/docs/images/report-npcs.png` });
  }
} finally {
  await browser.close();
}
