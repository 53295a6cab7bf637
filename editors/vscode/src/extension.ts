import * as vscode from "vscode";

import { adoptGothicScript, isServed } from "./languages";
import { showReferences } from "./references";
import { ReportPanel } from "./report";
import { Server } from "./server";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("combat-ls", { log: true });
  const server = (running = new Server(context.extensionPath, log));
  const report = new ReportPanel(server, context.extensionUri);

  // Any plain text activates the extension, so the server waits for a file of its own.
  const opened = (document: vscode.TextDocument): void => {
    if (isServed(document)) server.startOnce();
    else adoptGothicScript(document).catch((error: Error) => log.error(error));
  };

  context.subscriptions.push(
    log,
    report,
    vscode.commands.registerCommand("combat-ls.showReport", () => report.show()),
    vscode.commands.registerCommand("combat-ls.restart", () => server.restart()),
    vscode.commands.registerCommand("combat-ls.showLog", () => log.show()),
    vscode.commands.registerCommand("combat-ls.showReferences", showReferences(server)),
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("combat-ls.server.path")) await server.restart();
      else if (change.affectsConfiguration("combat-ls")) await server.sendSettings();
      report.refresh();
    }),
  );
  vscode.workspace.textDocuments.forEach(opened);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
