// The encoding that a mod declares, which the server and the command line follow too.

import { readFile, writeFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

import type { ModFinder } from "../files";
import { fromLabel } from "./encodings";

export const settingsFile = "combat-ls.toml";
const settingsName = /^combat-ls\.toml$/i;

/** Read as Latin-1, in which `\xef\xbb\xbf` is a byte-order mark. */
const encodingLine = /^((?:\xef\xbb\xbf)?[ \t]*["']?encoding["']?[ \t]*=[ \t]*)["']([^"'\n]*)["']/m;

/** The settings file that counts for `file`, or else the place for one that covers its whole mod. */
export async function settingsFor(file: string, finder: ModFinder): Promise<string> {
  const existing = await finder.nearest(file, settingsName);
  if (existing) return existing;
  const openFolder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file))?.uri.fsPath;
  const listFolder = await finder.listFolder(file);
  // Both lie above the file, so the shorter one holds the other.
  const [outermost = path.dirname(file)] = [openFolder, listFolder]
    .filter((folder) => folder !== undefined)
    .toSorted((a, b) => a.length - b.length);
  return path.join(outermost, settingsFile);
}

/** What that settings file declares, or else the setting `combat-ls.encoding`. */
export async function declaredEncoding(settings: string): Promise<string | undefined> {
  const text = await readFile(settings, "latin1").catch(() => "");
  const label =
    encodingLine.exec(text)?.[2] ??
    vscode.workspace.getConfiguration("combat-ls").get<string>("encoding");
  return label ? fromLabel(label) : undefined;
}

/** Keeps every other byte of the settings file. */
export async function declareEncoding(settings: string, label: string): Promise<void> {
  const text = await readFile(settings, "latin1").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return "";
    throw error;
  });
  if (text.includes("\0")) throw new Error(`${settings} is saved as UTF-16. Save it as UTF-8.`);
  await writeFile(settings, withEncoding(text, label), "latin1");
}

function withEncoding(text: string, label: string): string {
  if (encodingLine.test(text)) return text.replace(encodingLine, `$1"${label}"`);
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  // At the top, since further down the line would be part of [rules].
  return text.replace(/^(\xef\xbb\xbf)?/, `$1encoding = "${label}"${lineEnd}`);
}
