import * as path from "node:path";
import * as vscode from "vscode";

/** Each `description` is the label that goes into combat-ls.toml. */
const choices = [
  { label: "German, English, French, Italian or Spanish", description: "windows-1252" },
  { label: "Polish, Czech, Slovak, Hungarian or Romanian", description: "windows-1250" },
  { label: "Russian or Ukrainian", description: "windows-1251" },
  { label: "Any language, saved as UTF-8", description: "utf-8" },
];

export function atFirstSight(file: string): string {
  return (
    `Which language is this mod in? Until you choose, letters such as ä, ł or я in ` +
    `${path.basename(file)} and the other scripts may look wrong. Saving does not damage them.`
  );
}

export function afterSaving(letter: string): string {
  return `Your "${letter}" is saved, but it looks wrong until you choose the mod's language.`;
}

export async function wantsToChoose(question: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, "Choose Language")) !== undefined;
}

/** The web label of the chosen language's encoding. */
export async function pickLanguage(): Promise<string | undefined> {
  const choice = await vscode.window.showQuickPick(choices, {
    title: "Which language is this mod in?",
    placeHolder: "The answer is saved in combat-ls.toml. No script is changed.",
    matchOnDescription: true,
    ignoreFocusOut: true,
  });
  return choice?.description;
}
