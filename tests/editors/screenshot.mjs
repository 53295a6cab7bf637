// Takes the README's picture in real VS Code.
import { copyOf, place, repository } from "../support/files.mjs";
import { shows } from "../support/poll.mjs";
import { buildVsix, startVsCode } from "./drivers/vscode.mjs";
import { assertFinding, faultyIni, stalker } from "./scenarios.mjs";

const fixtures = copyOf();
const code = await startVsCode({
  vsixes: [buildVsix()],
  screen: { viewport: { width: 1200, height: 640 }, deviceScaleFactor: 1.5 },
  settings: {
    "breadcrumbs.enabled": false,
    "editor.fontFamily": "DejaVu Sans Mono",
    "editor.hover.above": false,
    "editor.minimap.enabled": false,
    "editor.stickyScroll.enabled": false,
    "workbench.activityBar.location": "hidden",
    "workbench.colorTheme": "Dark Modern",
  },
});
try {
  await code.openFolder(fixtures);
  await code.command("View: Toggle Primary Side Bar Visibility");
  await assertFinding(code, place(`${fixtures}/${stalker}`, "move[3]"), "slot-gap");
  await assertFinding(code, place(`${fixtures}/${faultyIni}`, "attack01=$06"), "combo-past-cutoff");
  await code.page.keyboard.press("Control+k");
  await code.page.keyboard.press("Control+i");
  await shows(() => code.text(".monaco-hover:visible"), /combo-past-cutoff/);
  await code.page
    .locator(".part.editor")
    .screenshot({ path: `${repository}/docs/images/vscode.png` });
} finally {
  await code.stop();
}
