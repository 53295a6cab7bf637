// Takes the README's pictures in real VS Code.
import { copyOf, place, repository } from "../support/files.mjs";
import { shows } from "../support/poll.mjs";
import { buildVsix, startVsCode } from "./drivers/vscode.mjs";
import { assertFinding, faultyIni } from "./scenarios.mjs";

const fixtures = copyOf();
const code = await startVsCode({
  vsixes: [buildVsix()],
  screen: { viewport: { width: 820, height: 520 }, deviceScaleFactor: 1.5 },
  settings: {
    "breadcrumbs.enabled": false,
    "editor.fontFamily": "DejaVu Sans Mono",
    "editor.hover.above": false,
    "editor.minimap.enabled": false,
    "editor.stickyScroll.enabled": false,
    "files.encoding": "windows1252",
    "workbench.activityBar.location": "hidden",
    "workbench.colorTheme": "Dark Modern",
  },
});

async function takePicture(name, words) {
  // The hover needs the room below its line.
  const line = code.page.locator(".active-line-number");
  while ((await line.boundingBox()).y > 150)
    await code.page.keyboard.press("Control+ArrowDown", { delay: 80 });
  await code.page.keyboard.press("Control+k");
  await code.page.keyboard.press("Control+i");
  await shows(() => code.text(".monaco-hover:visible"), words);
  const path = `${repository}/docs/images/vscode-${name}.png`;
  await code.page.locator(".part.editor").screenshot({ path });
  await code.page.keyboard.press("Escape");
}

try {
  await code.openFolder(fixtures);
  await code.command("View: Toggle Primary Side Bar Visibility");
  await code.open(place(`${fixtures}/gothic2/Story/NPC/Monsters.d`, "instance Tus$0ker"));
  await takePicture("gothic", /bring down/);
  await code.command("View: Close All Editors");
  await assertFinding(code, place(`${fixtures}/${faultyIni}`, "attack01=$06"), "combo-past-cutoff");
  await takePicture("redguard", /combo-past-cutoff/);
} finally {
  await code.stop();
}
