// One process, so that the extension is built and VS Code started once.
/* oxlint-disable import/no-unassigned-import -- Each file adds its tests. */
import "./vscode/setup.mjs";
import "./vscode/typing.mjs";
import "./vscode/patches.mjs";
import "./vscode/letters.mjs";
import "./vscode/undo.mjs";
import "./vscode/slow.mjs";
import "./vscode/game.mjs";
import "./vscode/report.mjs";
import "./vscode/guest.mjs";
