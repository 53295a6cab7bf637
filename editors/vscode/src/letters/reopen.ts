// Reading an open document again, in another encoding.

import * as path from "node:path";
import * as vscode from "vscode";

const nonAsciiRun = /[^\0-\x7f]+/g;

/** `bytes` are those of the saved file. Cursors and unsaved changes stay. */
export async function reopen(
  document: vscode.TextDocument,
  bytes: Buffer,
  encoding: string,
): Promise<void> {
  const misread = await vscode.workspace.decode(bytes, { encoding: document.encoding });
  const wellRead = await vscode.workspace.decode(bytes, { encoding });
  if (!document.isDirty) {
    try {
      return await keepingCursors(document, () => decodeAgain(document, encoding));
    } catch (error) {
      // The user may have begun to type just now.
      if (!document.isDirty) throw error;
    }
  }

  // VS Code decodes only a document without changes, so they are taken out and put back.
  await vscode.window.showTextDocument(document);
  const text = withLettersOf(wellRead, misread, document.getText());
  if (text === undefined) {
    throw new Error(
      `${path.basename(document.fileName)} was changed before its letters could be read, and ` +
        "saving it would damage them. Close it without saving, then open it again.",
    );
  }
  await keepingCursors(document, async () => {
    await vscode.commands.executeCommand("workbench.action.files.revert");
    await decodeAgain(document, encoding);
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
    await vscode.workspace.applyEdit(edit);
  });
}

async function decodeAgain(document: vscode.TextDocument, encoding: string): Promise<void> {
  await vscode.workspace.openTextDocument(document.uri, { encoding });
}

/** `edited` with each misread run of letters put right, or nothing if one of them is gone. */
function withLettersOf(wellRead: string, misread: string, edited: string): string | undefined {
  const wrong = misread.match(nonAsciiRun) ?? [];
  const right = wellRead.match(nonAsciiRun) ?? [];
  let next = 0;
  const text = edited.replace(nonAsciiRun, (run) => {
    if (run !== wrong[next]) return run;
    next += 1;
    return right[next - 1] ?? run;
  });
  return next === wrong.length && next === right.length ? text : undefined;
}

/** Decoding again replaces the text, which would push the cursor past the last umlaut. */
async function keepingCursors(
  document: vscode.TextDocument,
  action: () => Promise<void>,
): Promise<void> {
  const cursors = new Map<vscode.TextEditor, readonly vscode.Selection[]>();
  // Noted at the last moment, since the document's editor may still be opening.
  const listener = vscode.workspace.onDidChangeTextDocument((change) => {
    if (change.document !== document) return;
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document === document && !cursors.has(editor)) {
        cursors.set(editor, editor.selections);
      }
    }
  });
  try {
    await action();
  } finally {
    listener.dispose();
  }
  for (const [editor, selections] of cursors) editor.selections = selections;
}
