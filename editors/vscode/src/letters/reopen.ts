// Reading an open document again, in another encoding.

import * as path from "node:path";
import * as vscode from "vscode";

import { byteKeeping, codePages, lettersOf, withLettersOf } from "./encodings";
import { noteMisreading } from "./history";

/** `bytes` are those of the saved file. Cursors and unsaved changes stay. */
export async function reopen(
  document: vscode.TextDocument,
  bytes: Buffer,
  encoding: string,
): Promise<void> {
  const { misread, wellRead } = await noteMisreading(document, bytes, document.encoding, encoding);
  const isByteForByte = document.encoding === byteKeeping && codePages.includes(encoding);
  const page = isByteForByte ? await lettersOf(encoding) : undefined;
  const hasRightLetters = (text: string): boolean =>
    withLettersOf(wellRead, wellRead, text) !== undefined;

  if (!document.isDirty) {
    const cursorKeeper = vscode.workspace.onDidChangeTextDocument((change) => {
      if (change.document !== document || !hasRightLetters(document.getText())) return;
      cursorKeeper.dispose();
      keepCursors(document);
    });
    try {
      await decodeAgain(document, encoding);
      // A key that is pressed meanwhile leaves the new encoding with the old, misread text.
      if (!document.isDirty || hasRightLetters(document.getText())) return;
    } catch (error) {
      // The user may have begun to type just now.
      if (!document.isDirty) throw error;
    } finally {
      cursorKeeper.dispose();
    }
  }

  await reopenChanged(document, encoding, (text) => {
    const corrected = withLettersOf(wellRead, misread, text);
    if (corrected !== undefined) return corrected;
    if (hasRightLetters(text)) return text;
    if (page) return text.replace(/[\x80-\xff]/g, (byte) => page.charAt(byte.charCodeAt(0)));
    throw new Error(
      `${path.basename(document.fileName)} was changed before its letters could be read, and ` +
        "saving it would damage them. Close it without saving, then open it again.",
    );
  });
}

/**
 * The new text pushes each cursor past the last umlaut. We hear of the text before we hear of
 * that, so the places that we know are still the user's.
 */
function keepCursors(document: vscode.TextDocument): void {
  for (const editor of vscode.window.visibleTextEditors) {
    if (editor.document === document) editor.selections = [...editor.selections];
  }
}

/**
 * VS Code decodes only a document without changes, so they are taken out and put back. It is
 * read-only meanwhile, or the next key would stop the decoding.
 */
async function reopenChanged(
  document: vscode.TextDocument,
  encoding: string,
  correctLetters: (text: string) => string,
): Promise<void> {
  let unsaved: string | undefined;
  let editor = await runOn(document, "workbench.action.files.setActiveEditorReadonlyInSession");
  const { selections } = editor;
  try {
    unsaved = correctLetters(document.getText());
    await runOn(document, "workbench.action.files.revert");
    await decodeAgain(document, encoding);
  } finally {
    editor = await runOn(document, "workbench.action.files.setActiveEditorWriteableInSession");
    if (unsaved !== undefined) await putBack(editor, unsaved, selections);
  }
}

/** For a command that takes no file, and acts on the active editor. */
async function runOn(document: vscode.TextDocument, command: string): Promise<vscode.TextEditor> {
  const editor = await vscode.window.showTextDocument(document);
  await vscode.commands.executeCommand(command);
  return editor;
}

/** VS Code refuses an edit that a key has overtaken, so it is then sent again. */
async function putBack(
  editor: vscode.TextEditor,
  text: string,
  selections: readonly vscode.Selection[],
): Promise<void> {
  const { document } = editor;
  let triedVersion;
  while (triedVersion !== document.version) {
    triedVersion = document.version;
    const all = new vscode.Range(0, 0, document.lineCount, 0);
    const isDone = editor.edit((edit) => edit.replace(all, text));
    // Sent right behind the edit, so that no key lands where the edit leaves the cursor.
    editor.selections = selections;
    if (await isDone) return;
  }
  throw new Error(
    `Your unsaved changes to ${path.basename(document.fileName)} could not be put back. ` +
      "Use Undo to see them.",
  );
}

async function decodeAgain(document: vscode.TextDocument, encoding: string): Promise<void> {
  await vscode.workspace.openTextDocument(document.uri, { encoding });
}
