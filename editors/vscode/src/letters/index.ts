// Keeps a mod's letters. VS Code reads every file as UTF-8 unless told otherwise, and saving then
// destroys the letters of a Windows code page. A default in package.json cannot help: it would beat
// the user's own setting, and could not tell a script from a D program.

import { isAscii, isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

import { ModFinder } from "../files";
import { declaredEncoding, declareEncoding, settingsFile, settingsFor } from "./declared";
import {
  byteKeeping,
  hasByteOrderMark,
  keepsEveryByte,
  lostLetter,
  toLabel,
  utf8,
} from "./encodings";
import { FolderEncodings, survey } from "./folder";
import { pickLanguage, wantsToChoose } from "./question";
import { reopen } from "./reopen";

export class Letters {
  private readonly folders: FolderEncodings;
  /** The encoding that we last chose for a document. If it has another, the user picked that. */
  private readonly fitted = new WeakMap<vscode.TextDocument, string>();
  /** The encoding of each folder whose mod has more than ASCII. */
  private readonly readAs = new Map<string, string>();
  private readonly documentQueue = new Queue();
  private readonly folderQueue = new Queue();
  private readonly asked = new Set<string>();
  private readonly warnedOf = new WeakSet<vscode.TextDocument>();
  private readonly typedIn = new WeakSet<vscode.TextDocument>();

  constructor(private readonly memory: vscode.Memento) {
    this.folders = new FolderEncodings(memory);
  }

  /** How VS Code reads the scripts, as the server names it. Nothing if that tells nothing. */
  editorLabel(): string | undefined {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const own = this.folders.usersOwn(folders[0]?.uri, "daedalus");
    if (own) return toLabel(own);
    const read = folders.flatMap((folder) => this.readAs.get(folder.uri.toString()) ?? []);
    return read.length > 0 && read.every((encoding) => encoding === utf8) ? "utf-8" : undefined;
  }

  /** Makes the folder's closed files safe. `files` are the mod files in it. */
  protectFolder(folder: vscode.WorkspaceFolder, files: string[]): Promise<void> {
    return this.folderQueue.run(async () => {
      const written = this.folders.written(folder.uri);
      if (this.folders.usersOwn(folder.uri, "plaintext")) {
        if (written) await this.folders.write(folder, undefined);
        return;
      }
      const { encoding, unreadable, hasLetters } = await survey(files, new ModFinder());
      if (hasLetters) this.readAs.set(folder.uri.toString(), encoding);
      const ofScripts = this.folders.usersOwn(folder.uri, "daedalus");
      const wanted = ofScripts ?? encoding;
      if (wanted !== (written ?? utf8)) {
        await this.folders.write(folder, wanted === utf8 ? undefined : wanted);
      }
      if (unreadable && !ofScripts) this.askOnce(unreadable);
    });
  }

  /** Gives a document the encoding that shows its letters best, of those that keep its bytes. */
  fit(document: vscode.TextDocument): Promise<void> {
    return this.documentQueue.run(() => this.fitNow(document));
  }

  /** Makes an edit's closed files safe to change, or throws and names the one that is not. */
  async prepare(edit: vscode.WorkspaceEdit): Promise<void> {
    for (const [uri] of edit.entries()) {
      // A file that the edit creates is not there yet.
      const bytes = await readFile(uri.fsPath).catch(() => undefined);
      if (!bytes || isAscii(bytes)) continue;
      const document = await vscode.workspace.openTextDocument(uri);
      if (!document.getText().includes(lostLetter) || bytes.includes(lostLetter)) continue;
      await this.fit(document);
      if (document.getText().includes(lostLetter)) {
        throw new Error(`This change ${misfit(document)}`);
      }
    }
  }

  /** A script without such letters so far gives no sign of how to save the first one. */
  async noteTyping(document: vscode.TextDocument): Promise<void> {
    if (!document.isDirty || this.typedIn.has(document)) return;
    if (isAscii(Buffer.from(document.getText()))) return;
    this.typedIn.add(document);
    const { uri, languageId } = document;
    if (document.encoding === "utf8bom" || this.folders.usersOwn(uri, languageId)) return;
    const finder = new ModFinder();
    if (!(await finder.isModFile(uri.fsPath))) return;
    if (!(await declaredEncoding(await settingsFor(uri.fsPath, finder)))) this.askOnce(uri.fsPath);
  }

  /** Asks for the language of the mod that `file` is in, and makes the answer hold for all of it. */
  async chooseLanguage(file = fileAtHand()): Promise<void> {
    const label = await pickLanguage();
    if (!label) return;
    const finder = new ModFinder();
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file));
    const files = folder ? await finder.filesIn(folder) : [];

    await declareEncoding(await settingsFor(file, finder), label);
    // Only the nearest settings file counts, so a part of the mod may have its own.
    for (const settings of new Set(await Promise.all(files.map((f) => settingsFor(f, finder))))) {
      if (!(await declaredEncoding(settings))) await declareEncoding(settings, label);
    }
    if (folder) {
      await this.folderQueue.run(async () => {
        await this.folders.write(folder, (await survey(files, new ModFinder())).encoding);
      });
    }
    await this.fitVisible();
  }

  async fitVisible(): Promise<void> {
    await Promise.all(vscode.window.visibleTextEditors.map(({ document }) => this.fit(document)));
  }

  private askOnce(file: string): void {
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file));
    const key = `asked in ${folder?.uri.toString() ?? "no folder"}`;
    if (this.asked.has(key) || (folder && this.memory.get(key))) return;
    this.asked.add(key);
    const ask = async (): Promise<void> => {
      const isWanted = await wantsToChoose(file);
      await this.memory.update(key, true);
      if (isWanted) await this.chooseLanguage(file);
    };
    ask().catch((error: Error) => vscode.window.showErrorMessage(`combat-ls: ${error.message}`));
  }

  private async fitNow(document: vscode.TextDocument): Promise<void> {
    const { uri, languageId } = document;
    if (uri.scheme !== "file" || document.isClosed) return;
    if (this.folders.usersOwn(uri, languageId)) return this.warnIfMisread(document);
    const usual = [utf8, byteKeeping, this.folders.written(uri), this.fitted.get(document)];
    if (!usual.includes(document.encoding) && !document.getText().includes(lostLetter)) return;

    const finder = new ModFinder();
    const isModFile = await finder.isModFile(uri.fsPath);
    if (!isModFile && document.encoding !== this.folders.written(uri)) return;
    const bytes = await readFile(uri.fsPath).catch(() => undefined);
    if (!bytes || hasByteOrderMark(bytes)) return;

    let encoding = isUtf8(bytes) ? utf8 : document.encoding;
    if (isModFile) encoding = await this.encodingOfModFile(document, bytes, finder);
    if (encoding !== document.encoding) await reopen(document, bytes, encoding);
    this.fitted.set(document, encoding);
  }

  private async warnIfMisread(document: vscode.TextDocument): Promise<void> {
    if (this.warnedOf.has(document) || !document.getText().includes(lostLetter)) return;
    this.warnedOf.add(document);
    const file = document.uri.fsPath;
    if (!(await new ModFinder().isModFile(file))) return;
    if ((await readFile(file)).includes(lostLetter)) return;
    void vscode.window.showWarningMessage(`Saving ${misfit(document)}`);
  }

  private async encodingOfModFile(
    document: vscode.TextDocument,
    bytes: Buffer,
    finder: ModFinder,
  ): Promise<string> {
    const file = document.uri.fsPath;
    const declared = await declaredEncoding(await settingsFor(file, finder));
    if (declared && (await keepsEveryByte(bytes, declared))) return declared;
    if (isAscii(bytes)) return document.encoding;
    if (isUtf8(bytes)) return utf8;
    if (!declared) this.askOnce(file);
    return byteKeeping;
  }
}

function misfit({ fileName, encoding }: vscode.TextDocument): string {
  return (
    `would damage ${path.basename(fileName)}, whose letters do not fit the encoding ${encoding}. ` +
    "Correct your setting files.encoding, or remove it."
  );
}

/** Runs one task at a time, so that none sees another's half-done work. */
class Queue {
  private last = Promise.resolve();

  run(task: () => Promise<void>): Promise<void> {
    const done = this.last.then(task);
    this.last = done.catch(() => {});
    return done;
  }
}

/** The active file, or else any name in the open folder. */
function fileAtHand(): string {
  const active = vscode.window.activeTextEditor?.document.uri;
  if (active?.scheme === "file") return active.fsPath;
  const [folder] = vscode.workspace.workspaceFolders ?? [];
  if (!folder) throw new Error("Open a mod's folder or one of its files first.");
  return path.join(folder.uri.fsPath, settingsFile);
}
