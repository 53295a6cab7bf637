// The encoding of each open document.

import { isAscii, isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

import { ModFinder } from "../files";
import { adoptGothicScript } from "../languages";
import { declaredEncoding, settingsFor } from "./declared";
import { byteKeeping, hasByteOrderMark, keepsEveryByte, lostLetter, utf8 } from "./encodings";
import type { FolderEncodings } from "./folder";
import { keepRightLetters, noteMisreading } from "./history";
import { Queue } from "./queue";
import { reopen } from "./reopen";

export class DocumentEncodings {
  /** The encoding that we last chose for a document. If it has another, the user picked that. */
  private readonly fitted = new WeakMap<vscode.TextDocument, string>();
  private readonly followed = new WeakSet<vscode.TextDocument>();
  private readonly warnedOf = new WeakSet<vscode.TextDocument>();
  private readonly queue = new Queue();

  /** `onUnreadable` hears of a file whose letters need its mod's language. */
  constructor(
    private readonly folders: FolderEncodings,
    private readonly onUnreadable: (file: string) => void,
  ) {}

  /** Also those in the background, which Replace in Files would save as they are. */
  async fitAll(): Promise<void> {
    await Promise.all(vscode.workspace.textDocuments.map((document) => this.fit(document)));
  }

  /** Those of these files that are open. */
  async fitThose(files: vscode.Uri[]): Promise<void> {
    const paths = new Set(files.map(({ fsPath }) => fsPath));
    const open = vscode.workspace.textDocuments.filter(({ fileName }) => paths.has(fileName));
    await Promise.all(open.map((document) => this.fit(document)));
  }

  async fitVisible(): Promise<void> {
    await Promise.all(vscode.window.visibleTextEditors.map(({ document }) => this.fit(document)));
  }

  /** Gives a document the encoding that shows its letters best, of those that keep its bytes. */
  private fit(document: vscode.TextDocument): Promise<void> {
    return this.queue.run(() => this.fitNow(document));
  }

  /** Makes an edit's closed files safe to change, or throws and names the one that is not. */
  async prepare(edit: vscode.WorkspaceEdit): Promise<void> {
    for (const [uri] of edit.entries()) {
      // A file that the edit creates is not there yet.
      const bytes = await readFile(uri.fsPath).catch(() => undefined);
      if (!bytes || (await this.opensSafely(uri, bytes))) continue;
      const document = await vscode.workspace.openTextDocument(uri);
      if (!document.getText().includes(lostLetter) || bytes.includes(lostLetter)) continue;
      await this.fit(document);
      if (document.getText().includes(lostLetter)) {
        throw new Error(`This change ${misfit(document)}`);
      }
    }
  }

  /**
   * Opens an edit's files in the encodings that they will keep. If one were read again after the
   * edit, Undo would not get past that.
   */
  async openFor(edit: vscode.WorkspaceEdit): Promise<vscode.TextDocument[]> {
    const documents = [];
    for (const [uri, edits] of edit.entries()) {
      if (!existsSync(uri.fsPath)) continue;
      const document = await vscode.workspace.openTextDocument(uri);
      documents.push(document);
      if (isVisible(document)) continue;
      if (edits.every(({ range }) => isSameInAnyEncoding(document, range)))
        await this.fit(document);
    }
    return documents;
  }

  private async opensSafely(uri: vscode.Uri, bytes: Buffer): Promise<boolean> {
    if (isAscii(bytes)) return true;
    if (vscode.workspace.textDocuments.some(({ fileName }) => fileName === uri.fsPath))
      return false;
    const encoding = this.folders.written(uri);
    if (!encoding || this.folders.usersOwn(uri, "daedalus")) return false;
    return keepsEveryByte(bytes, encoding);
  }

  private async fitNow(document: vscode.TextDocument): Promise<void> {
    const { uri } = document;
    if (uri.scheme !== "file" || document.isClosed) return;
    // The user's own setting may be for the language that the file is about to get.
    await adoptGothicScript(document);
    const usersOwn = this.folders.usersOwn(uri, document.languageId);
    if (usersOwn) return this.followUser(document, usersOwn);
    const usual = [utf8, byteKeeping, this.folders.written(uri), this.fitted.get(document)];
    if (!usual.includes(document.encoding) && !document.getText().includes(lostLetter)) return;

    const isModFile = await new ModFinder().isModFile(uri.fsPath);
    if (!isModFile && document.encoding !== this.folders.written(uri)) return;
    const bytes = await readFile(uri.fsPath).catch(() => undefined);
    if (!bytes || hasByteOrderMark(bytes)) return;

    let encoding = isUtf8(bytes) ? utf8 : document.encoding;
    if (isModFile) encoding = await this.encodingOfModFile(document, bytes);
    if (encoding !== document.encoding) await reopen(document, bytes, encoding);
    this.fitted.set(document, encoding);
  }

  /** Warns if the user's own encoding loses letters. */
  private async followUser(document: vscode.TextDocument, encoding: string): Promise<void> {
    if (isAscii(Buffer.from(document.getText()))) return;
    if (!(await new ModFinder().isModFile(document.fileName))) return;
    const bytes = await readFile(document.fileName).catch(() => undefined);
    if (!bytes || hasByteOrderMark(bytes) || bytes.includes(lostLetter)) return;
    if (!this.followed.has(document)) {
      this.followed.add(document);
      // VS Code reads a script again by itself when we give it its language.
      await noteMisreading(document, bytes, this.folders.ofPlainText(document.uri), encoding);
      // The user may have pressed Undo before we knew that.
      if (document.isDirty) await keepRightLetters(document);
    }
    if (!document.getText().includes(lostLetter)) return;
    if (document.encoding !== encoding) await reopen(document, bytes, encoding);
    if (!isVisible(document) || this.warnedOf.has(document)) return;
    if (!document.getText().includes(lostLetter)) return;
    this.warnedOf.add(document);
    void vscode.window.showWarningMessage(`Saving ${misfit(document)}`);
  }

  /** What a mod's file is written in, whatever VS Code reads it as. Nothing if that isn't known. */
  async trueEncoding(uri: vscode.Uri, bytes: Buffer): Promise<string | undefined> {
    // Mods mix UTF-8 with their code page, and letters in a code page are hardly ever valid UTF-8.
    if (!isAscii(bytes) && isUtf8(bytes)) return utf8;
    const declared = await declaredEncoding(await settingsFor(uri.fsPath, new ModFinder()));
    if (!isAscii(bytes)) return declared === utf8 ? undefined : declared;
    return declared ?? (this.folders.hasUtf8Scripts(uri) ? utf8 : undefined);
  }

  private async encodingOfModFile(document: vscode.TextDocument, bytes: Buffer): Promise<string> {
    const { uri } = document;
    const known = await this.trueEncoding(uri, bytes);
    if (known && (await keepsEveryByte(bytes, known))) return known;
    if (isAscii(bytes)) return document.encoding;
    // In a folder, its survey asks.
    const isLone = !vscode.workspace.getWorkspaceFolder(uri);
    if (!known && isLone) this.onUnreadable(uri.fsPath);
    return byteKeeping;
  }
}

function isVisible(document: vscode.TextDocument): boolean {
  return vscode.window.visibleTextEditors.some((shown) => shown.document === document);
}

/** A column after a letter such as ä depends on the encoding. */
function isSameInAnyEncoding(document: vscode.TextDocument, range: vscode.Range): boolean {
  return [range.start, range.end].every((end) => {
    const lineSoFar = document.getText(new vscode.Range(end.with({ character: 0 }), end));
    return isAscii(Buffer.from(lineSoFar));
  });
}

function misfit({ fileName, encoding }: vscode.TextDocument): string {
  return (
    `would damage ${path.basename(fileName)}, whose letters do not fit the encoding ${encoding}. ` +
    `Run the command "Choose the Mod's Language", or correct your setting files.encoding.`
  );
}
