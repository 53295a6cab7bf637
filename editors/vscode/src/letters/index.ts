// Keeps a mod's letters. VS Code reads every file as UTF-8 unless told otherwise, and saving then
// destroys the letters of a Windows code page. A default in package.json cannot help: it would beat
// the user's own setting, and could not tell a script from a D program.

import { isAscii, isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

import { ModFinder } from "../files";
import { declaredEncoding, declareEncoding, settingsFile, settingsFor } from "./declared";
import { DocumentEncodings } from "./documents";
import { byteKeeping, codePages, toLabel, utf8 } from "./encodings";
import { FolderEncodings, isSafeFor, spellingOf, type Survey, survey, withScript } from "./folder";
import { afterSaving, atFirstSight, pickLanguage, wantsToChoose } from "./question";
import { Queue } from "./queue";
import { firstLostLetter, respell, tellOfLostLetter } from "./saving";

export class Letters {
  readonly documents: DocumentEncodings;
  private readonly folders: FolderEncodings;
  private readonly folderQueue = new Queue();
  private readonly asked = new Set<string>();
  private readonly typedIn = new WeakSet<vscode.TextDocument>();

  constructor(private readonly memory: vscode.Memento) {
    this.folders = new FolderEncodings(memory);
    this.documents = new DocumentEncodings(this.folders, (file) => this.askOnce(file));
  }

  /** How VS Code reads the scripts, as the server names it. Nothing if that tells nothing. */
  editorLabel(): string | undefined {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const own = this.folders.usersOwn(folders[0]?.uri, "daedalus");
    if (own) return toLabel(own);
    const spellings = folders.map(({ uri }) => this.folders.surveys.get(uri.toString())?.scripts);
    return spellings.includes("utf8") && !spellings.includes("legacy") ? "utf-8" : undefined;
  }

  /** Whether a mod's file that has changed on disk may call for `protectFolder` again. */
  async isNews(folder: vscode.WorkspaceFolder, file: string): Promise<boolean> {
    const bytes = await readFile(file).catch(() => Buffer.alloc(0));
    const spelling = spellingOf(bytes);
    if (spelling === "ascii") return false;
    const known = this.folders.surveys.get(folder.uri.toString());
    if (!known) return !this.folders.usersOwn(folder.uri, "plaintext");
    if (withScript(known.scripts, file, spelling) !== known.scripts) return true;
    return !(await isSafeFor([bytes], known.encoding));
  }

  /** Makes the folder's closed files safe. `files` are the mod files in it. */
  protectFolder(folder: vscode.WorkspaceFolder, files: string[]): Promise<void> {
    return this.folderQueue.run(async () => {
      const written = this.folders.written(folder.uri);
      if (this.folders.usersOwn(folder.uri, "plaintext")) {
        if (written) await this.folders.write(folder, undefined);
        return;
      }
      const { encoding, unreadable } = await this.survey(folder, files);
      const ofScripts = this.folders.usersOwn(folder.uri, "daedalus");
      const wanted = ofScripts ?? encoding;
      if (wanted !== (written ?? utf8)) {
        await this.folders.write(folder, wanted === utf8 ? undefined : wanted);
      }
      if (unreadable && !ofScripts) this.askOnce(unreadable);
    });
  }

  /** A script without such letters so far gives no sign of how to save the first one. */
  async noteTyping(document: vscode.TextDocument): Promise<void> {
    if (!document.isDirty || this.typedIn.has(document)) return;
    if (isAscii(Buffer.from(document.getText()))) return;
    this.typedIn.add(document);
    const { uri, languageId } = document;
    if (document.encoding === "utf8bom" || this.folders.usersOwn(uri, languageId)) return;
    if (this.folders.hasUtf8Scripts(uri)) return;
    const finder = new ModFinder();
    if (!(await finder.isModFile(uri.fsPath))) return;
    if (!(await declaredEncoding(await settingsFor(uri.fsPath, finder)))) this.askOnce(uri.fsPath);
  }

  /** The edits that let a save keep the letters which the document's encoding lacks. */
  async keepNewLetters(document: vscode.TextDocument): Promise<vscode.TextEdit[]> {
    const { uri, encoding, fileName } = document;
    if (uri.scheme !== "file" || isAscii(Buffer.from(document.getText()))) return [];
    if (encoding !== byteKeeping && !codePages.includes(encoding)) return [];
    const isModFile = await new ModFinder().isModFile(fileName);
    if (!isModFile && encoding !== this.folders.written(uri)) return [];

    if (encoding !== byteKeeping) {
      const lostAt = await firstLostLetter(document);
      if (lostAt !== undefined) tellOfLostLetter(document, lostAt);
      return [];
    }
    const bytes = await readFile(fileName).catch(() => Buffer.alloc(0));
    const otherFiles = isUtf8(bytes) ? utf8 : undefined;
    const known = isModFile ? await this.documents.trueEncoding(uri, bytes) : otherFiles;
    const { edits, letter, lostAt } = await respell(document, known);
    if (lostAt !== undefined) tellOfLostLetter(document, lostAt);
    if (letter && !known) this.offerChoice(fileName, afterSaving(letter));
    return edits;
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
        await this.folders.write(folder, (await this.survey(folder, files)).encoding);
      });
    }
    await this.documents.fitAll();
  }

  private async survey(folder: vscode.WorkspaceFolder, files: string[]): Promise<Survey> {
    const found = await survey(files, new ModFinder());
    this.folders.surveys.set(folder.uri.toString(), found);
    return found;
  }

  private askOnce(file: string): void {
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file));
    const key = `asked in ${folder?.uri.toString() ?? "no folder"}`;
    if (this.asked.has(key) || (folder && this.memory.get(key))) return;
    this.asked.add(key);
    this.offerChoice(file, atFirstSight(file), () => this.memory.update(key, true));
  }

  private offerChoice(file: string, question: string, onSeen?: () => Thenable<void>): void {
    const ask = async (): Promise<void> => {
      const isWanted = await wantsToChoose(question);
      await onSeen?.();
      if (isWanted) await this.chooseLanguage(file);
    };
    ask().catch((error: Error) => vscode.window.showErrorMessage(`combat-ls: ${error.message}`));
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
