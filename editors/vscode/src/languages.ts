import { readdir } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

export const documentSelector = ["combat-ini", "ini-changes", "daedalus", "daedalus-src"].map(
  (language) => ({ scheme: "file", language }),
);

const gothicLanguages = new Map([
  [".d", "daedalus"],
  [".src", "daedalus-src"],
]);

const adoptions = new WeakMap<vscode.TextDocument, Promise<void>>();

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(documentSelector, document) > 0;
}

/**
 * Gives a `.d` or `.src` file in a Gothic script tree its language and encoding; no file name
 * pattern can tell it from a D program. Acts once, so that the user's own choice stands.
 */
export function adoptGothicScript(document: vscode.TextDocument): Promise<void> {
  const adoption = adoptions.get(document) ?? adopt(document);
  adoptions.set(document, adoption);
  return adoption;
}

async function adopt(document: vscode.TextDocument): Promise<void> {
  const { uri } = document;
  const languageId = gothicLanguages.get(path.extname(uri.fsPath).toLowerCase());
  if (uri.scheme !== "file" || !languageId || isServed(document)) return;
  if (!(await holdsGothicScripts(path.dirname(uri.fsPath)))) return;

  const encoding = vscode.workspace
    .getConfiguration("files", { uri, languageId })
    .get<string>("encoding");
  if (encoding && document.encoding === "utf8" && !document.isDirty) {
    await reopenAs(document, encoding);
  }
  await vscode.languages.setTextDocumentLanguage(document, languageId);
}

/** Decoding again replaces the text, which would push the cursor past the last umlaut. */
async function reopenAs(document: vscode.TextDocument, encoding: string): Promise<void> {
  const cursors = new Map<vscode.TextEditor, readonly vscode.Selection[]>();
  // Noted at the last moment, since the document's editor may still be opening.
  const listener = vscode.workspace.onDidChangeTextDocument((change) => {
    if (change.document !== document) return;
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document === document) cursors.set(editor, editor.selections);
    }
  });
  try {
    await vscode.workspace.openTextDocument(document.uri, { encoding });
  } finally {
    listener.dispose();
  }
  for (const [editor, selections] of cursors) editor.selections = selections;
}

async function holdsGothicScripts(folder: string): Promise<boolean> {
  const names = await readdir(folder).catch(() => []);
  if (names.some((name) => /^(fight|gothic)\.src$/i.test(name))) return true;
  const parent = path.dirname(folder);
  return parent !== folder && holdsGothicScripts(parent);
}

/** VS Code would open an edit's closed files as UTF-8 and save them so, destroying umlauts. */
export async function adoptEditedScripts(edit: vscode.WorkspaceEdit): Promise<void> {
  await Promise.all(
    edit
      .entries()
      .map(async ([uri]) => adoptGothicScript(await vscode.workspace.openTextDocument(uri))),
  );
}
