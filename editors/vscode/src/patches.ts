import * as vscode from "vscode";

/**
 * In a patch, the mod manager drops all that follows a `;` in the first column. VS Code puts one
 * there when it comments an empty line, or one with a short indent.
 */
export async function indentNewComments(change: vscode.TextDocumentChangeEvent): Promise<void> {
  const { document, contentChanges, reason } = change;
  const editor = vscode.window.activeTextEditor;
  const isUndoOrRedo = reason !== undefined;
  if (document.languageId !== "ini-changes" || editor?.document !== document || isUndoOrRedo)
    return;

  const starts: vscode.Position[] = [];
  for (const { range, text } of contentChanges) {
    if (!range.isEmpty || range.start.character > 0 || !/^; ?$/.test(text)) continue;
    // To comment a file's name is to turn its block off, and that works only in the first column.
    const rest = document.lineAt(range.start.line).text.slice(text.length);
    if (rest === "" || rest.startsWith(" ")) starts.push(range.start);
  }
  if (starts.length === 0) return;
  const indentAll = (edits: vscode.TextEditorEdit) =>
    starts.forEach((at) => edits.insert(at, "  "));
  await editor.edit(indentAll, { undoStopBefore: false, undoStopAfter: false });
}
