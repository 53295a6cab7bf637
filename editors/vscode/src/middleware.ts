// What the server sends, adapted to VS Code.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

import type { Letters } from "./letters";
import { showChangedAfterAction, showChangedAfterRename } from "./undo";

/** The Problems panel lists no hints. One that only fades its text may stay out of it. */
export function listedInProblems(finding: vscode.Diagnostic): vscode.Diagnostic {
  const isFaded = finding.tags?.includes(vscode.DiagnosticTag.Unnecessary);
  if (finding.severity === vscode.DiagnosticSeverity.Hint && !isFaded) {
    finding.severity = vscode.DiagnosticSeverity.Information;
  }
  return finding;
}

/** Every edit passes here, since VS Code may read a closed file in a damaging way. */
export function keepingLetters(letters: Letters): Middleware {
  async function prepareAction<T extends vscode.Command | vscode.CodeAction>(
    action: T,
  ): Promise<T> {
    if (!(action instanceof vscode.CodeAction) || !action.edit) return action;
    try {
      await letters.documents.prepare(action.edit);
      showChangedAfterAction(action, action.edit);
    } catch (error) {
      // Choosing the action then gives the reason. VS Code would hide a disabled one.
      const reason = error instanceof Error ? error.message : String(error);
      delete action.edit;
      action.command = { title: action.title, command: "combat-ls.refuse", arguments: [reason] };
    }
    return action;
  }

  return {
    async provideRenameEdits(document, position, newName, token, next) {
      const edit = await next(document, position, newName, token);
      if (!edit) return edit;
      await letters.documents.prepare(edit);
      showChangedAfterRename(edit);
      return edit;
    },
    async provideCodeActions(document, range, context, token, next) {
      const actions = await next(document, range, context, token);
      return actions && Promise.all(actions.map(prepareAction));
    },
    async resolveCodeAction(action, token, next) {
      const resolved = await next(action, token);
      return resolved && prepareAction(resolved);
    },
  };
}
