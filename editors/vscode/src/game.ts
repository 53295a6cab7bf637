// Offers to pick the game's folder, the first time that a Gothic mod needs it.

import * as vscode from "vscode";

import type { Server } from "./server";

// Once for each mod, since the next one may be for another game.
const offeredKey = `offered to pick the game for ${vscode.workspace.workspaceFolders?.[0]?.uri.path}`;

export class GameOffer {
  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {}

  async consider(document: vscode.TextDocument): Promise<void> {
    if (this.memory.get(offeredKey)) return;
    const client = await this.server.client();
    const file = { uri: document.uri.toString() };
    // A server that is restarting, or an older one, gives no answer. The next file asks again.
    const lacksGame = await client?.sendRequest("combat-ls/lacksGame", file).catch(() => false);
    if (!lacksGame || this.memory.get(offeredKey)) return;
    await this.memory.update(offeredKey, true);
    offer().catch((error: Error) => vscode.window.showErrorMessage(`combat-ls: ${error.message}`));
  }
}

async function offer(): Promise<void> {
  const choice = await vscode.window.showInformationMessage(
    "Where is Gothic installed? This mod uses scripts or models of the game, and without them " +
      "some values stay unknown. You can also say it later, in the setting combat-ls.gameDir.",
    "Pick the Game's Folder",
  );
  if (choice) await pickGameFolder();
}

async function pickGameFolder(): Promise<void> {
  const picked = await vscode.window.showOpenDialog({
    title: "The game's folder, which has Data and System in it",
    canSelectFiles: false,
    canSelectFolders: true,
  });
  const folder = picked?.[0];
  if (!folder) return;
  // In the user's settings it would also count for their mods of the other games.
  const { Workspace, Global } = vscode.ConfigurationTarget;
  const target = vscode.workspace.workspaceFolders ? Workspace : Global;
  await vscode.workspace.getConfiguration("combat-ls").update("gameDir", folder.fsPath, target);
}
