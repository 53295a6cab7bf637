// Keeps a mod's letters. VS Code reads every file as UTF-8 unless told otherwise, and saving then
// destroys the letters of a Windows code page. A default in package.json cannot help: it would beat
// the user's own setting, and could not tell a script from a D program.

import { isAscii } from "node:buffer";
import * as path from "node:path";
import * as vscode from "vscode";

import { ModFinder } from "../files";
import { declaredEncoding, declareEncoding, settingsFile, settingsFor } from "./declared";
import { DocumentEncodings } from "./documents";
import { toLabel, utf8 } from "./encodings";
import { FolderEncodings, survey } from "./folder";
import { pickLanguage, wantsToChoose } from "./question";
import { Queue } from "./queue";

export class Letters {
  readonly documents: DocumentEncodings;
  private readonly folders: FolderEncodings;
  /** The encoding of each folder whose mod has more than ASCII. */
  private readonly readAs = new Map<string, string>();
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
    await this.documents.fitAll();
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
}

/** The active file, or else any name in the open folder. */
function fileAtHand(): string {
  const active = vscode.window.activeTextEditor?.document.uri;
  if (active?.scheme === "file") return active.fsPath;
  const [folder] = vscode.workspace.workspaceFolders ?? [];
  if (!folder) throw new Error("Open a mod's folder or one of its files first.");
  return path.join(folder.uri.fsPath, settingsFile);
}
