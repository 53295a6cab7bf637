import * as vscode from "vscode";

import { GameOffer } from "./game";
import { adoptGothicScript, isServed } from "./languages";
import { Letters } from "./letters";
import { settingsFile } from "./letters/declared";
import { keepRightLetters } from "./letters/history";
import { ModFolders } from "./mods";
import { keepCommentsIndented } from "./patches";
import { showReferences } from "./references";
import { ReportPanel } from "./report";
import { Server } from "./server";
import { Status } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("combat-ls", { log: true });
  const showError = (error: Error): void => {
    log.error(error);
    void vscode.window.showErrorMessage(`combat-ls: ${error.message}`);
  };
  const status = new Status(showError);
  const letters = new Letters(context.workspaceState);
  const server = (running = new Server(context.extensionPath, letters, status, log));
  const mods = new ModFolders(server, letters);
  const report = new ReportPanel(server, context.extensionUri);
  const gameOffer = new GameOffer(server, context.globalState);

  /** The work is done once the server has sent the findings that follow from it. */
  const track = (work: Promise<unknown>): void => status.track(work.then(() => server.settled()));
  const searchFolders = (): void => track(mods.searchAll());
  const fitVisible = (): void => track(letters.documents.fitVisible());

  // Any plain text activates the extension, so the server waits for a file of its own.
  const opened = (document: vscode.TextDocument): void => {
    if (!isServed(document)) return track(adoptGothicScript(document));
    server.startOnce();
    track(gameOffer.consider(document));
    track(mods.searchAround(document));
  };

  const edited = (change: vscode.TextDocumentChangeEvent): void => {
    const { document, reason } = change;
    keepCommentsIndented(change).catch(showError);
    if (reason === vscode.TextDocumentChangeReason.Undo) status.track(keepRightLetters(document));
    if (isServed(document)) letters.noteTyping(document).catch(showError);
  };

  const changedOnDisk = async (uri: vscode.Uri, isNew: boolean): Promise<void> => {
    if (await mods.concernsMod(uri, isNew)) track(mods.lookAt(uri));
  };

  const configured = (change: vscode.ConfigurationChangeEvent): void => {
    const isAboutLetters = ["files.encoding", "combat-ls.encoding"].some((name) =>
      change.affectsConfiguration(name),
    );
    if (isAboutLetters) searchFolders();
    if (change.affectsConfiguration("combat-ls.server.path")) track(server.restart());
    else if (isAboutLetters || change.affectsConfiguration("combat-ls"))
      track(server.sendSettings());
  };

  const settingsFiles = vscode.workspace.createFileSystemWatcher(`**/${settingsFile}`);
  const allFiles = vscode.workspace.createFileSystemWatcher("**/*");
  context.subscriptions.push(
    log,
    status,
    report,
    settingsFiles,
    settingsFiles.onDidCreate(searchFolders),
    settingsFiles.onDidChange(searchFolders),
    settingsFiles.onDidDelete(searchFolders),
    allFiles,
    allFiles.onDidCreate((uri) => changedOnDisk(uri, true)),
    allFiles.onDidChange((uri) => changedOnDisk(uri, false)),
    vscode.commands.registerCommand("combat-ls.showReport", () => report.show()),
    vscode.commands.registerCommand("combat-ls.chooseLanguage", () => letters.chooseLanguage()),
    vscode.commands.registerCommand("combat-ls.restart", () => track(server.restart())),
    vscode.commands.registerCommand("combat-ls.showLog", () => log.show()),
    vscode.commands.registerCommand("combat-ls.showReferences", showReferences(server)),
    vscode.commands.registerCommand("combat-ls.refuse", (why: string) => showError(new Error(why))),
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidChangeTextDocument(edited),
    vscode.workspace.onWillSaveTextDocument((save) =>
      save.waitUntil(letters.keepNewLetters(save.document)),
    ),
    vscode.workspace.onDidChangeWorkspaceFolders(searchFolders),
    vscode.workspace.onDidChangeConfiguration(configured),
    vscode.window.onDidChangeVisibleTextEditors(fitVisible),
    vscode.window.onDidChangeActiveTextEditor(fitVisible),
  );
  vscode.workspace.textDocuments.forEach(opened);
  fitVisible();
  searchFolders();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
