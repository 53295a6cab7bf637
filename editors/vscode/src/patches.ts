// In a patch, the mod manager drops all that follows a `;` in the first column. VS Code puts one
// there when it comments an empty line, one with a short indent, or lines with a file's name.

import * as vscode from "vscode";

/** The texts between VS Code's step and ours. Undo and Redo must not stop at one. */
const halfDone = new WeakMap<vscode.TextDocument, Set<string>>();

export async function keepCommentsIndented(change: vscode.TextDocumentChangeEvent): Promise<void> {
  const { document, contentChanges, reason } = change;
  const editor = vscode.window.activeTextEditor;
  if (document.languageId !== "ini-changes" || editor?.document !== document) return;

  if (reason === undefined) return indentComments(editor, newComments(document, contentChanges));
  if (halfDone.get(document)?.has(document.getText())) {
    const isUndo = reason === vscode.TextDocumentChangeReason.Undo;
    await vscode.commands.executeCommand(isUndo ? "undo" : "redo");
  }
}

interface Comment {
  line: number;
  /** `;`, perhaps with a space. */
  sign: string;
  /** What the line had before, and should have again when the comment is taken off. */
  indent: string;
}

function newComments(
  document: vscode.TextDocument,
  changes: readonly vscode.TextDocumentContentChangeEvent[],
): Comment[] {
  const comments = [];
  for (const { range, text: sign } of changes) {
    if (!range.isEmpty || range.start.character > 0 || !/^; ?$/.test(sign)) continue;
    const { line } = range.start;
    const rest = document.lineAt(line).text.slice(sign.length);
    const indent = /^ */.exec(rest)?.[0] ?? "";
    // To comment a file's name is to turn its block off, and that works only in the first column.
    if (indent !== "" || rest === "") comments.push({ line, sign, indent });
  }
  return comments;
}

/** VS Code refuses an edit that a key has overtaken, so it is then sent again. */
async function indentComments(editor: vscode.TextEditor, comments: Comment[]): Promise<void> {
  const { document } = editor;
  const isStillThere = ({ line, sign, indent }: Comment): boolean =>
    line < document.lineCount && document.lineAt(line).text.startsWith(sign + indent);
  const indentAll = (edits: vscode.TextEditorEdit): void => {
    for (const { line, sign, indent } of comments) {
      edits.insert(new vscode.Position(line, 0), indent || "  ");
      edits.delete(new vscode.Range(line, sign.length, line, sign.length + indent.length));
    }
  };
  let triedVersion;
  while (triedVersion !== document.version && comments.length > 0 && comments.every(isStillThere)) {
    triedVersion = document.version;
    const text = document.getText();
    if (await editor.edit(indentAll, { undoStopBefore: false, undoStopAfter: false })) {
      halfDone.set(document, (halfDone.get(document) ?? new Set<string>()).add(text));
      return;
    }
  }
}
