// A folder's `files.encoding`. Nothing else decides how Replace in Files reads and saves a closed
// file: its search ignores a language's own setting, and would then count columns wrongly.

import { isAscii, isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import * as vscode from "vscode";

import type { ModFinder } from "../files";
import { declaredEncoding, settingsFor } from "./declared";
import { byteKeeping, hasByteOrderMark, keepsEveryByte, utf8 } from "./encodings";

export class FolderEncodings {
  /** `memory` holds the value that we wrote for each folder. Any other is the user's own. */
  constructor(private readonly memory: vscode.Memento) {}

  /** What the user has set for such a file, which always wins. */
  usersOwn(uri: vscode.Uri | undefined, languageId: string): string | undefined {
    const scope = uri ? { uri, languageId } : { languageId };
    const values = vscode.workspace.getConfiguration("files", scope).inspect<string>("encoding");
    const ours = uri && this.written(uri);
    // The user's answer for this mod counts for more than their default for all folders.
    const isModsLanguage = ours !== undefined && ours !== byteKeeping;
    const ofFolder = [values?.workspaceFolderValue, values?.workspaceValue];
    return (
      values?.workspaceFolderLanguageValue ??
      values?.workspaceLanguageValue ??
      values?.globalLanguageValue ??
      ofFolder.find((value) => value && value !== ours) ??
      (isModsLanguage ? undefined : values?.globalValue)
    );
  }

  /** What VS Code reads a file in until it knows its language. */
  ofPlainText(uri: vscode.Uri): string {
    const scope = { uri, languageId: "plaintext" };
    return vscode.workspace.getConfiguration("files", scope).get("encoding", utf8);
  }

  /** The value that we wrote for the folder around `uri`, if it is still there. */
  written(uri: vscode.Uri): string | undefined {
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    const values = vscode.workspace.getConfiguration("files", uri).inspect<string>("encoding");
    const value = values?.workspaceFolderValue;
    return folder && value === this.memory.get(key(folder)) ? value : undefined;
  }

  async write(folder: vscode.WorkspaceFolder, encoding: string | undefined): Promise<void> {
    const settings = vscode.workspace.getConfiguration("files", folder);
    await this.memory.update(key(folder), encoding);
    await settings.update("encoding", encoding, vscode.ConfigurationTarget.WorkspaceFolder);
  }
}

function key(folder: vscode.WorkspaceFolder): string {
  return `files.encoding of ${folder.uri.toString()}`;
}

export interface Survey {
  /** The one encoding in which all the files can be saved. */
  encoding: string;
  /** A file whose letters cannot be shown until its mod's language is known. */
  unreadable: string | undefined;
  /** Whether any file has more than ASCII. */
  hasLetters: boolean;
}

export async function survey(files: string[], finder: ModFinder): Promise<Survey> {
  const declarations = new Map<string, string | undefined>();
  const contents = [];
  let unreadable;
  for (const file of files) {
    const settings = await settingsFor(file, finder);
    if (!declarations.has(settings)) declarations.set(settings, await declaredEncoding(settings));
    const bytes = await readFile(file).catch(() => Buffer.alloc(0));
    if (isAscii(bytes) || hasByteOrderMark(bytes) || bytes.includes(0)) continue;
    contents.push(bytes);
    if (!declarations.get(settings) && !isUtf8(bytes)) unreadable ??= file;
  }

  const declared = new Set([...declarations.values()].filter((encoding) => encoding !== undefined));
  const [encoding = utf8] = declared;
  const fitsAll = declared.size <= 1 && (await keepsEveryByte(Buffer.concat(contents), encoding));
  return {
    encoding: fitsAll ? encoding : byteKeeping,
    unreadable,
    hasLetters: contents.length > 0,
  };
}
