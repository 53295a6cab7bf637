// VS Code saves a letter that the document's encoding lacks as `?`, and no extension can stop a save.

import * as path from "node:path";
import * as vscode from "vscode";

import { codePages, lettersOf, utf8 } from "./encodings";

const beyondLatin1 = /[^\0-\xff]/gu;
/** UTF-8 as ISO 8859-1 shows it, or else one letter that was put in since. */
const misreadUtf8OrNew =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|([^\0-\x7f])/gu;

export interface Respelling {
  edits: vscode.TextEdit[];
  /** The first letter that they replace. */
  letter: string | undefined;
  /** Where the first letter is that can't be kept. */
  lostAt: number | undefined;
}

/**
 * For a document in ISO 8859-1: makes each new letter the bytes that it has in the file's true
 * encoding, so that it looks as wrong as the old ones, and is saved as right.
 */
export async function respell(
  document: vscode.TextDocument,
  trueEncoding: string | undefined,
): Promise<Respelling> {
  const text = document.getText();
  const respelling: Respelling = { edits: [], letter: undefined, lostAt: undefined };
  const replace = (offset: number, letter: string, bytes: Buffer): void => {
    const range = new vscode.Range(
      document.positionAt(offset),
      document.positionAt(offset + letter.length),
    );
    respelling.edits.push(vscode.TextEdit.replace(range, bytes.toString("latin1")));
    respelling.letter ??= letter;
  };

  if (trueEncoding === utf8) {
    for (const { index, 1: letter } of text.matchAll(misreadUtf8OrNew)) {
      if (letter) replace(index, letter, Buffer.from(letter));
    }
    return respelling;
  }
  const found = [...text.matchAll(beyondLatin1)];
  if (found.length === 0) return respelling;
  const letters = found.map(([letter]) => letter);
  const page = await pageWithMost(letters, trueEncoding ? [trueEncoding] : codePages);
  for (const { index, 0: letter } of found) {
    const byte = page.indexOf(letter);
    if (byte >= 0) replace(index, letter, Buffer.of(byte));
    else respelling.lostAt ??= index;
  }
  return respelling;
}

/** Only one of the games' code pages has ł or я, and the signs that they share have the same byte. */
async function pageWithMost(letters: string[], encodings: string[]): Promise<string> {
  const pages = await Promise.all(encodings.map(lettersOf));
  const count = (page: string): number => letters.filter((it) => page.includes(it)).length;
  return pages.reduce((best, page) => (count(page) > count(best) ? page : best));
}

/** Where the first letter is that the document's own code page lacks. */
export async function firstLostLetter(document: vscode.TextDocument): Promise<number | undefined> {
  const page = await lettersOf(document.encoding);
  const found = [...document.getText().matchAll(/[^\0-\x7f]/gu)];
  return found.find(([letter]) => !page.includes(letter))?.index;
}

export function tellOfLostLetter(document: vscode.TextDocument, offset: number): void {
  const [letter] = document.getText().slice(offset, offset + 2);
  const line = document.positionAt(offset).line + 1;
  void vscode.window.showErrorMessage(
    `"${letter}" on line ${line} of ${path.basename(document.fileName)} is saved as "?", because ` +
      `the mod's encoding has no such letter. Replace it, or run the command "Choose the Mod's Language".`,
  );
}
