import * as vscode from "vscode";

import { ModFinder } from "./files";
import { GameOffer } from "./game";
import { adoptGothicScript, isServed } from "./languages";
import { Letters } from "./letters";
import { settingsFile } from "./letters/declared";
import { keepRightLetters } from "./letters/history";
import { indentNewComments } from "./patches";
import { showReferences } from "./references";
import { ReportPanel } from "./report";
import { Server } from "./server";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("combat-ls", { log: true });
  const letters = new Letters(context.workspaceState);
  const server = (running = new Server(context.extensionPath, letters, log));
  const report = new ReportPanel(server, context.extensionUri);
  const gameOffer = new GameOffer(server, context.globalState);

  const showError = (error: Error): void => {
    log.error(error);
    void vscode.window.showErrorMessage(`combat-ls: ${error.message}`);
  };

  const fitVisible = (): void => void letters.documents.fitVisible().catch(showError);

  const foldersWithMods = new Set<string>();
  const searchFolder = async (folder: vscode.WorkspaceFolder): Promise<void> => {
    const files = await new ModFinder().filesIn(folder);
    if (files.length === 0) return;
    foldersWithMods.add(folder.uri.toString());
    server.startOnce();
    await letters.protectFolder(folder, files);
    await letters.documents.fitAll();
    await server.sendSettings();
  };
  const searchFolders = (): void => {
    for (const folder of vscode.workspace.workspaceFolders ?? []) {
      searchFolder(folder).catch(showError);
    }
  };

  // Any plain text activates the extension, so the server waits for a file of its own.
  const opened = (document: vscode.TextDocument): void => {
    if (!isServed(document)) return void adoptGothicScript(document).catch(showError);
    server.startOnce();
    gameOffer.consider(document).catch(showError);
    // The mod may have been put into the folder since the last search.
    const folder = vscode.workspace.getWorkspaceFolder(document.uri);
    if (folder && !foldersWithMods.has(folder.uri.toString()))
      searchFolder(folder).catch(showError);
  };

  const settingsFiles = vscode.workspace.createFileSystemWatcher(`**/${settingsFile}`);
  context.subscriptions.push(
    log,
    report,
    settingsFiles,
    settingsFiles.onDidCreate(searchFolders),
    settingsFiles.onDidChange(searchFolders),
    settingsFiles.onDidDelete(searchFolders),
    vscode.commands.registerCommand("combat-ls.showReport", () => report.show()),
    vscode.commands.registerCommand("combat-ls.chooseLanguage", () => letters.chooseLanguage()),
    vscode.commands.registerCommand("combat-ls.restart", () => server.restart()),
    vscode.commands.registerCommand("combat-ls.showLog", () => log.show()),
    vscode.commands.registerCommand("combat-ls.showReferences", showReferences(server)),
    vscode.commands.registerCommand("combat-ls.refuse", (why: string) => showError(new Error(why))),
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidChangeWorkspaceFolders(searchFolders),
    vscode.workspace.onDidChangeTextDocument(indentNewComments),
    vscode.workspace.onDidChangeTextDocument(({ document, reason }) => {
      if (reason === vscode.TextDocumentChangeReason.Undo)
        keepRightLetters(document).catch(showError);
    }),
    vscode.window.onDidChangeVisibleTextEditors(fitVisible),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (isServed(document)) letters.noteTyping(document).catch(showError);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      const isAboutLetters = ["files.encoding", "combat-ls.encoding"].some((name) =>
        change.affectsConfiguration(name),
      );
      if (isAboutLetters) searchFolders();
      if (change.affectsConfiguration("combat-ls.server.path")) await server.restart();
      else if (isAboutLetters || change.affectsConfiguration("combat-ls"))
        await server.sendSettings();
    }),
  );
  vscode.workspace.textDocuments.forEach(opened);
  fitVisible();
  searchFolders();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
