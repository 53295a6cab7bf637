// To VS Code, reading a file again is an edit like any other. Undo would bring the misread letters
// back, and the next save would write them in the new encoding.

import * as path from "node:path";
import * as vscode from "vscode";

import { withLettersOf } from "./encodings";

interface Misreading {
  misread: string;
  wellRead: string;
  rightEncoding: string;
}

/** By path, since VS Code may give a file its history back when it is opened again. */
const misreadings = new Map<string, Misreading>();

/** Call it for a document whose `bytes` were first read in the wrong encoding. */
export async function noteMisreading(
  document: vscode.TextDocument,
  bytes: Buffer,
  wrongEncoding: string,
  rightEncoding: string,
): Promise<Misreading> {
  const misreading = {
    misread: await vscode.workspace.decode(bytes, { encoding: wrongEncoding }),
    wellRead: await vscode.workspace.decode(bytes, { encoding: rightEncoding }),
    rightEncoding,
  };
  misreadings.set(document.fileName, misreading);
  return misreading;
}

/** Takes back an Undo that has gone as far as the misread letters. */
export async function keepRightLetters(document: vscode.TextDocument): Promise<void> {
  const misreading = misreadings.get(document.fileName);
  if (misreading?.rightEncoding !== document.encoding) return;
  const text = document.getText();
  const corrected = withLettersOf(misreading.wellRead, misreading.misread, text);
  if (corrected === undefined || corrected === text) return;

  // The command takes no file, and acts on the active editor.
  if (vscode.window.activeTextEditor?.document !== document) {
    await vscode.window.showTextDocument(document);
  }
  await vscode.commands.executeCommand("redo");
  vscode.window.setStatusBarMessage(
    `Undo stops here: going further would damage the letters of ${path.basename(document.fileName)}.`,
    8000,
  );
}
