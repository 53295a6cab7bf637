// A folder's `files.encoding`. Nothing else decides how Replace in Files reads and saves a closed
// file: its search ignores a language's own setting, and would then count columns wrongly.

import { isAscii, isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import * as vscode from "vscode";

import { isModelScript, type ModFinder } from "../files";
import { declaredEncoding, settingsFor } from "./declared";
import { byteKeeping, hasByteOrderMark, keepsEveryByte, utf8 } from "./encodings";

export class FolderEncodings {
  /** The last one of each folder that has a mod, by its URI. */
  readonly surveys = new Map<string, Survey>();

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

  /** Whether the scripts in the folder around `uri` have letters, and all as UTF-8. */
  hasUtf8Scripts(uri: vscode.Uri): boolean {
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    return folder !== undefined && this.surveys.get(folder.uri.toString())?.scripts === "utf8";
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

/** How letters beyond ASCII are saved, if there are any. */
export type Spelling = "ascii" | "utf8" | "legacy";

export function spellingOf(bytes: Buffer): Spelling {
  // VS Code needs no setting for a file with a byte-order mark.
  if (isAscii(bytes) || hasByteOrderMark(bytes) || bytes.includes(0)) return "ascii";
  return isUtf8(bytes) ? "utf8" : "legacy";
}

export interface Survey {
  /** The one encoding in which all the files can be saved. */
  encoding: string;
  /** A file whose letters cannot be shown until its mod's language is known. */
  unreadable: string | undefined;
  /** "legacy" if any script is. Model scripts don't count: they have letters only in comments. */
  scripts: Spelling;
}

export function withScript(scripts: Spelling, file: string, spelling: Spelling): Spelling {
  const changesNothing = isModelScript(file) || spelling === "ascii" || scripts === "legacy";
  return changesNothing ? scripts : spelling;
}

/** A code page may keep the bytes of a UTF-8 file, but the first new letter would then spoil that. */
export async function isSafeFor(contents: Buffer[], encoding: string): Promise<boolean> {
  if (encoding === byteKeeping) return true;
  if (encoding !== utf8 && contents.some(isUtf8)) return false;
  return keepsEveryByte(Buffer.concat(contents), encoding);
}

export async function survey(files: string[], finder: ModFinder): Promise<Survey> {
  const declarations = new Map<string, string | undefined>();
  const contents = [];
  let unreadable;
  let scripts: Spelling = "ascii";
  for (const file of files) {
    const settings = await settingsFor(file, finder);
    if (!declarations.has(settings)) declarations.set(settings, await declaredEncoding(settings));
    const bytes = await readFile(file).catch(() => Buffer.alloc(0));
    const spelling = spellingOf(bytes);
    scripts = withScript(scripts, file, spelling);
    if (spelling !== "ascii") contents.push(bytes);
    if (spelling === "legacy" && !declarations.get(settings)) unreadable ??= file;
  }

  const declared = new Set([...declarations.values()].filter((encoding) => encoding !== undefined));
  const [encoding = utf8] = declared;
  const fitsAll = declared.size <= 1 && (await isSafeFor(contents, encoding));
  return {
    encoding: fitsAll ? encoding : byteKeeping,
    // Any answer but UTF-8 would make the server misread such scripts.
    unreadable: scripts === "utf8" ? undefined : unreadable,
    scripts,
  };
}
