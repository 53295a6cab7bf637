// Which files belong to a mod. A name alone cannot tell a Gothic script from a D program.

import { readdir, readFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

const redguardName = /^(combat\.ini|ini changes\.txt|mod list\.txt)$/i;
/** The games' own lists, and those of a Ninja patch. */
const listName = /^(fight|gothic|(fight|content)_g(1|112|130|2))\.src$/i;
const fightScriptName = /^(fai_.*|fight)\.d$/i;

/** A folder with more scripts than this is no single mod, so the search ends there. */
const mostFiles = 20_000;

/** Remembers the folders that it has read, so make a new one for each search. */
export class ModFinder {
  private readonly listings = new Map<string, Promise<string[]>>();

  async isModFile(file: string): Promise<boolean> {
    if (redguardName.test(path.basename(file))) return true;
    switch (path.extname(file).toLowerCase()) {
      case ".mds":
        return ancestors(file).some((folder) => /^anims$/i.test(path.basename(folder)));
      case ".src":
        return (await this.listFolder(file)) !== undefined;
      case ".d":
        return (await this.listFolder(file)) !== undefined || isLoneFightScript(file);
      default:
        return false;
    }
  }

  async filesIn(folder: vscode.WorkspaceFolder): Promise<string[]> {
    const endings = ["*.d", "*.src", "*.mds", "combat.ini", "ini changes.txt", "mod list.txt"];
    const pattern = new vscode.RelativePattern(folder, `**/{${endings.map(inAnyCase).join(",")}}`);
    const files = [];
    for (const { fsPath } of await vscode.workspace.findFiles(pattern, undefined, mostFiles)) {
      if (await this.isModFile(fsPath)) files.push(fsPath);
    }
    return files;
  }

  /** The nearest folder above `file` that holds a list of scripts, or else is a Union plugin. */
  async listFolder(file: string): Promise<string | undefined> {
    const list = await this.nearest(file, listName);
    if (list) return path.dirname(list);
    return ancestors(file).find((folder) => /^autorun$/i.test(path.basename(folder)));
  }

  /** The nearest file with such a name, in the folders above `file`. */
  async nearest(file: string, name: RegExp): Promise<string | undefined> {
    for (const folder of ancestors(file)) {
      const listing = this.listings.get(folder) ?? readdir(folder).catch(() => []);
      this.listings.set(folder, listing);
      const found = (await listing).find((entry) => name.test(entry));
      if (found) return path.join(folder, found);
    }
    return undefined;
  }
}

export function isModelScript(file: string): boolean {
  return path.extname(file).toLowerCase() === ".mds";
}

/** Named like one, and either still empty or about the Fight AI's class. */
async function isLoneFightScript(file: string): Promise<boolean> {
  if (!fightScriptName.test(path.basename(file))) return false;
  const text = await readFile(file, "latin1").catch(() => "");
  return text.trim() === "" || /\bC_FightAI\b/i.test(text);
}

/** The folders above `file`, nearest first. */
function ancestors(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...ancestors(folder)];
}

/** A glob that ignores letter case, as the games do. */
export function inAnyCase(glob: string): string {
  return glob.replace(/[a-z]/g, (letter) => `[${letter.toUpperCase()}${letter}]`);
}
