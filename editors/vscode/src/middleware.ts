// What the server sends, adapted to VS Code.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

import type { Letters } from "./letters";
import { prepareUndo, showChangedAfterRename, showChangedCommand } from "./undo";

/** The Problems panel lists no hints. One that only fades its text may stay out of it. */
export function listedInProblems(finding: vscode.Diagnostic): vscode.Diagnostic {
  const isFaded = finding.tags?.includes(vscode.DiagnosticTag.Unnecessary);
  if (finding.severity === vscode.DiagnosticSeverity.Hint && !isFaded) {
    finding.severity = vscode.DiagnosticSeverity.Information;
  }
  return finding;
}

/** Every edit passes here, since VS Code may read a closed file in a damaging way. */
export function keepingLetters({ documents }: Letters): Middleware {
  /** Preparing an edit opens its files, so that waits until the action is picked. */
  const waitingEdits = new WeakMap<vscode.CodeAction, vscode.WorkspaceEdit>();

  async function giveEdit(action: vscode.CodeAction, edit: vscode.WorkspaceEdit): Promise<void> {
    const active = vscode.window.activeTextEditor?.document;
    const version = active?.version;
    try {
      await documents.prepare(edit);
      const files = await prepareUndo(edit, documents);
      if (active?.version !== version) throw new Error("The text has just changed. Try again.");
      action.edit = edit;
      if (files)
        action.command = { title: "Show", command: showChangedCommand, arguments: [files] };
    } catch (error) {
      // Choosing the action then gives the reason. VS Code would hide a disabled one.
      const reason = error instanceof Error ? error.message : String(error);
      delete action.edit;
      action.command = { title: action.title, command: "combat-ls.refuse", arguments: [reason] };
    }
  }

  return {
    async provideRenameEdits(document, position, newName, token, next) {
      const edit = await next(document, position, newName, token);
      if (!edit) return edit;
      await documents.prepare(edit);
      showChangedAfterRename(edit, await prepareUndo(edit, documents));
      return edit;
    },
    async provideCodeActions(document, range, context, token, next) {
      const actions = await next(document, range, context, token);
      for (const action of actions ?? []) {
        if (!(action instanceof vscode.CodeAction) || !action.edit) continue;
        waitingEdits.set(action, action.edit);
        delete action.edit;
      }
      return actions;
    },
    async resolveCodeAction(action, token, next) {
      const resolved = waitingEdits.has(action) ? action : await next(action, token);
      const edit = waitingEdits.get(action) ?? resolved?.edit;
      if (resolved && edit) await giveEdit(resolved, edit);
      return resolved;
    },
  };
}
