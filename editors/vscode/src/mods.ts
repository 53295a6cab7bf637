// Finds the mods in the window's folders, also those that arrive or change later.

import { stat } from "node:fs/promises";
import * as vscode from "vscode";

import { ModFinder } from "./files";
import type { Letters } from "./letters";
import { Queue } from "./letters/queue";
import type { Server } from "./server";

export class ModFolders {
  private readonly withMods = new Set<string>();
  /** A `git pull` brings many files at once, and one search does for all. */
  private readonly arrived = new Map<string, vscode.Uri>();
  private readonly arrivals = new Queue();

  constructor(
    private readonly server: Server,
    private readonly letters: Letters,
  ) {}

  async searchAll(): Promise<void> {
    await Promise.all((vscode.workspace.workspaceFolders ?? []).map((it) => this.search(it)));
  }

  /** The mod of a document may have been put into the folder since the last search. */
  async searchAround({ uri }: vscode.TextDocument): Promise<void> {
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    if (folder && !this.hasMod(folder)) await this.search(folder);
  }

  /** Whether a file or a folder that was made or changed on disk is worth `lookAt`. */
  async concernsMod(uri: vscode.Uri, isNew: boolean): Promise<boolean> {
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    if (!folder) return false;
    if (await new ModFinder().isModFile(uri.fsPath)) return true;
    // VS Code may tell only of a new folder, and not of the files in it.
    return isNew && this.hasMod(folder) && isFolder(uri);
  }

  lookAt(uri: vscode.Uri): Promise<void> {
    this.arrived.set(uri.toString(), uri);
    return this.arrivals.run(() => this.lookAtArrived());
  }

  private async lookAtArrived(): Promise<void> {
    const uris = [...this.arrived.values()];
    if (uris.length === 0) return;
    this.arrived.clear();
    const outdated = new Set<vscode.WorkspaceFolder>();
    for (const uri of uris) {
      const folder = vscode.workspace.getWorkspaceFolder(uri);
      if (!folder || outdated.has(folder)) continue;
      if ((await isFolder(uri)) || (await this.letters.isNews(folder, uri.fsPath))) {
        outdated.add(folder);
      }
    }
    for (const folder of outdated) await this.search(folder);
    await this.letters.documents.fitThose(uris);
  }

  private hasMod(folder: vscode.WorkspaceFolder): boolean {
    return this.withMods.has(folder.uri.toString());
  }

  private async search(folder: vscode.WorkspaceFolder): Promise<void> {
    const files = await new ModFinder().filesIn(folder);
    if (files.length === 0) return;
    this.withMods.add(folder.uri.toString());
    this.server.startOnce();
    await this.letters.protectFolder(folder, files);
    await this.letters.documents.fitAll();
    await this.server.sendSettings();
  }
}

async function isFolder(uri: vscode.Uri): Promise<boolean> {
  const found = await stat(uri.fsPath).catch(() => undefined);
  return found?.isDirectory() ?? false;
}
