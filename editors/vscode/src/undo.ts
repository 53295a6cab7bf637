// Makes one Undo take back a change to several files. VS Code saves such a change at once, and its
// Undo then skips each file that no tab has shown.

import { existsSync } from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

import type { DocumentEncodings } from "./letters/documents";
import { nonAsciiRun } from "./letters/encodings";
import type { Status } from "./status";

/** More tabs than this would be in the way. */
const mostTabs = 12;

/** VS Code undoes one file after another, and nothing tells when it has done the last. */
const undoMilliseconds = 3000;

interface ChangedFile {
  uri: vscode.Uri;
  /** Nothing for a file that the change creates. */
  before: string | undefined;
}

/** Call it just before an edit is handed to VS Code. */
export async function prepareUndo(
  edit: vscode.WorkspaceEdit,
  encodings: DocumentEncodings,
  status: Status,
): Promise<void> {
  awaitedEdit?.dispose();
  if (edit.size > mostTabs) return whenApplied(edit, () => tellOfTooManyFiles(edit.size));
  const documents = await encodings.openFor(edit);
  if (edit.size < 2) return;
  const files = edit.entries().map(([uri]) => {
    const document = documents.find(({ fileName }) => fileName === uri.fsPath);
    return { uri, before: document?.getText() };
  });
  whenApplied(edit, () => {
    watchUndo(files, status);
    status.track(showInTabs(files));
  });
}

let awaitedEdit: vscode.Disposable | undefined;

/**
 * Nothing tells when an edit is applied, which after a preview may be late, or never. So this waits
 * for its text in a file other than the active one, where the user can't have typed it.
 */
function whenApplied(edit: vscode.WorkspaceEdit, react: () => void): void {
  awaitedEdit = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (document === vscode.window.activeTextEditor?.document) return;
    const newTexts = edit.get(document.uri).map(({ newText }) => withUnixLineEnds(newText));
    // VS Code cuts an edit down to what it really changes.
    const isPartOfIt = ({ text }: { text: string }): boolean =>
      newTexts.some((newText) => newText.includes(withUnixLineEnds(text)));
    if (!contentChanges.some(isPartOfIt)) return;
    awaitedEdit?.dispose();
    react();
  });
}

function withUnixLineEnds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function tellOfTooManyFiles(count: number): void {
  void vscode.window.showInformationMessage(
    `${count} files were changed and saved. Undo skips those that aren't open, ` +
      "so to go back, make the opposite change instead.",
  );
}

/** It ends in a new file, which the user edits next, or else where the user is. */
async function showInTabs(files: ChangedFile[]): Promise<void> {
  const created = files.find(({ before }) => before === undefined);
  const end = created?.uri ?? vscode.window.activeTextEditor?.document.uri;
  for (const { uri } of files.filter((other) => other.uri.fsPath !== end?.fsPath)) {
    await vscode.window.showTextDocument(uri, { preview: false });
  }
  if (end) await vscode.window.showTextDocument(end, { preview: false });
}

let awaitedUndo: vscode.Disposable | undefined;

/** Undo also skips a file that was closed or edited since the change, and doesn't say so. */
function watchUndo(files: ChangedFile[], status: Status): void {
  awaitedUndo?.dispose();
  awaitedUndo = vscode.workspace.onDidChangeTextDocument(({ document, reason }) => {
    if (reason !== vscode.TextDocumentChangeReason.Undo) return;
    const undone = files.find(({ uri }) => uri.fsPath === document.fileName);
    if (!undone || !isAsBefore(undone, document.getText())) return;
    awaitedUndo?.dispose();
    status.track(tellWhatIsLeft(files, undone));
  });
}

async function tellWhatIsLeft(files: ChangedFile[], undone: ChangedFile): Promise<void> {
  const left = new Set(files.filter((file) => file !== undone));
  const allUndone = new AbortController();
  // A file that gets back to its old text counts, even if the user goes on to edit it.
  const watch = vscode.workspace.onDidChangeTextDocument(({ document }) => {
    const file = files.find(({ uri }) => uri.fsPath === document.fileName);
    if (file && isAsBefore(file, document.getText())) left.delete(file);
    if (left.size === 0) allUndone.abort();
  });
  await sleep(undoMilliseconds, undefined, { signal: allUndone.signal }).catch(() => {});
  watch.dispose();

  const names = [];
  for (const file of left) {
    if (!existsSync(file.uri.fsPath)) continue;
    const document = await vscode.workspace.openTextDocument(file.uri);
    if (!isAsBefore(file, document.getText())) names.push(path.basename(file.uri.fsPath));
  }
  if (names.length === 0) return;
  void vscode.window.showWarningMessage(
    `Undo took back only a part of the change. The rest is still in ${names.join(", ")}. ` +
      "Take it back there too.",
  );
}

/** Letters are left out, since a file that was closed may come back in another encoding. */
function isAsBefore({ before = "" }: ChangedFile, text: string): boolean {
  return text.replace(nonAsciiRun, "") === before.replace(nonAsciiRun, "");
}
