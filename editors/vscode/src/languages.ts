import * as path from "node:path";
import * as vscode from "vscode";

import { inAnyCase, ModFinder } from "./files";

const languages = ["combat-ini", "ini-changes", "daedalus", "daedalus-src"];
/** These keep whatever language they have. The server only needs their unsaved text. */
const otherInputs = ["**/*.mds", "**/mod list.txt"];

export const documentSelector = [
  ...languages.map((language) => ({ scheme: "file", language })),
  ...otherInputs.map((glob) => ({ scheme: "file", pattern: inAnyCase(glob) })),
];

const gothicLanguages = new Map([
  [".d", "daedalus"],
  [".src", "daedalus-src"],
]);

const adoptions = new WeakMap<vscode.TextDocument, Promise<void>>();

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(documentSelector, document) > 0;
}

/** Gives a mod's `.d` or `.src` file its language. Acts once, so that the user's own choice stands. */
export function adoptGothicScript(document: vscode.TextDocument): Promise<void> {
  const adoption = adoptions.get(document) ?? adopt(document);
  adoptions.set(document, adoption);
  return adoption;
}

async function adopt(document: vscode.TextDocument): Promise<void> {
  const { scheme, fsPath } = document.uri;
  const language = gothicLanguages.get(path.extname(fsPath).toLowerCase());
  if (scheme !== "file" || !language || isServed(document)) return;
  if (await new ModFinder().isModFile(fsPath)) {
    await vscode.languages.setTextDocumentLanguage(document, language);
  }
}
