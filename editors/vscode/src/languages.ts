import * as path from "node:path";
import * as vscode from "vscode";

import { inAnyCase, isModelScript, ModFinder } from "./files";
import { settingsFile } from "./letters/declared";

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
  [".mds", "gothic-model"],
]);

const adoptions = new WeakMap<vscode.TextDocument, Promise<void>>();

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(documentSelector, document) > 0;
}

/** Gives a mod's file its language. Acts once, so that the user's own choice stands. */
export function adoptGothicScript(document: vscode.TextDocument): Promise<void> {
  const adoption = adoptions.get(document) ?? adopt(document);
  adoptions.set(document, adoption);
  return adoption;
}

async function adopt(document: vscode.TextDocument): Promise<void> {
  if (document.uri.scheme !== "file") return;
  const language = await languageFor(document);
  if (language) await vscode.languages.setTextDocumentLanguage(document, language);
}

async function languageFor(document: vscode.TextDocument): Promise<string | undefined> {
  const file = document.fileName;
  // In plain text, Enter takes a suggested word. Another extension's language may stay.
  const isPlain = document.languageId === "plaintext";
  if (path.basename(file).toLowerCase() === settingsFile) {
    return isPlain ? "combat-ls-settings" : undefined;
  }
  const language = gothicLanguages.get(path.extname(file).toLowerCase());
  const hasLanguage = isModelScript(file) ? !isPlain : isServed(document);
  if (!language || hasLanguage) return undefined;
  return (await new ModFinder().isModFile(file)) ? language : undefined;
}
