// Makes one Undo take back a change to several files. VS Code saves such a change at once, and its
// Undo then skips each file that no tab has shown.

import { existsSync } from "node:fs";
import * as vscode from "vscode";

export const showChangedCommand = "combat-ls.showChanged";

/** More tabs than this would be in the way. */
const mostTabs = 12;

function filesOf(edit: vscode.WorkspaceEdit): vscode.Uri[] {
  return edit.entries().map(([uri]) => uri);
}

/** Gives each file a tab, and ends in `last`, or else where the user is. */
export async function showChanged(files: vscode.Uri[], last?: vscode.Uri): Promise<void> {
  if (files.length > mostTabs) {
    void vscode.window.showInformationMessage(
      `${files.length} files were changed and saved. Undo skips those that aren't open, ` +
        "so to go back, make the opposite change instead.",
    );
    return;
  }
  const end = last ?? vscode.window.activeTextEditor?.document.uri;
  for (const file of files.filter((other) => other.fsPath !== end?.fsPath)) {
    await vscode.window.showTextDocument(file, { preview: false });
  }
  if (end) await vscode.window.showTextDocument(end, { preview: false });
}

/** A new file is what the user edits next, so that is where the action ends. */
export function showChangedAfterAction(
  action: vscode.CodeAction,
  edit: vscode.WorkspaceEdit,
): void {
  const files = filesOf(edit);
  if (files.length < 2) return;
  const created = files.find((uri) => !existsSync(uri.fsPath));
  action.command ??= { title: "Show", command: showChangedCommand, arguments: [files, created] };
}

let awaitedRename: vscode.Disposable | undefined;

/** Nothing tells when a rename is applied, which after a preview may be late. Its change does. */
export function showChangedAfterRename(edit: vscode.WorkspaceEdit): void {
  const files = filesOf(edit);
  awaitedRename?.dispose();
  if (files.length < 2) return;
  awaitedRename = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    const newTexts = edit.get(document.uri).map(({ newText }) => newText);
    const isPartOfIt = ({ text }: { text: string }): boolean =>
      newTexts.some((newText) => newText.includes(text));
    if (!contentChanges.some(isPartOfIt)) return;
    awaitedRename?.dispose();
    void vscode.commands.executeCommand(showChangedCommand, files);
  });
}
