// What the server sends, adapted to VS Code.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

import { messageOf } from "./errors";
import type { Letters } from "./letters";
import type { Status } from "./status";
import { prepareUndo } from "./undo";

const overtaken = "A file has just changed, so nothing was done. Try again.";

/** The Problems panel lists no hints. One that only fades its text may stay out of it. */
export function listedInProblems(finding: vscode.Diagnostic): vscode.Diagnostic {
  const isFaded = finding.tags?.includes(vscode.DiagnosticTag.Unnecessary);
  if (finding.severity === vscode.DiagnosticSeverity.Hint && !isFaded) {
    finding.severity = vscode.DiagnosticSeverity.Information;
  }
  return finding;
}

/** Every edit passes here, since VS Code may read a closed file in a damaging way. */
export function keepingLetters({ documents }: Letters, status: Status): Middleware {
  /** Preparing an edit opens its files, so that waits until the action is picked. */
  const waitingEdits = new WeakMap<vscode.CodeAction, vscode.WorkspaceEdit>();

  async function prepare(edit: vscode.WorkspaceEdit): Promise<void> {
    await documents.prepare(edit);
    await prepareUndo(edit, documents, status);
  }

  return {
    async provideRenameEdits(document, position, newName, token, next) {
      const edit = await next(document, position, newName, token);
      if (edit) await prepare(edit);
      return edit;
    },
    async provideCodeActions(document, range, context, token, next) {
      const actions = await next(document, range, context, token);
      for (const action of actions ?? []) {
        if (!(action instanceof vscode.CodeAction) || !action.edit) continue;
        // It opens nothing. And VS Code forgets a waiting edit if findings arrive behind the light bulb's menu.
        if (action.edit.size === 1 && action.edit.has(document.uri)) continue;
        waitingEdits.set(action, action.edit);
        delete action.edit;
      }
      return actions;
    },
    // A refusal is shown at once. VS Code drops a command that an action gets only here, if it has
    // listed the actions again meanwhile.
    async resolveCodeAction(action, token, next) {
      if (action.command) return action;
      const active = vscode.window.activeTextEditor?.document;
      const version = active?.version;
      try {
        const resolved = waitingEdits.has(action) ? action : await next(action, token);
        const edit = waitingEdits.get(action) ?? resolved?.edit;
        if (resolved?.command) await run(resolved.command);
        if (edit) await prepare(edit);
        if (active?.version !== version) throw new Error(overtaken);
        if (edit) action.edit = edit;
      } catch (error) {
        await vscode.commands.executeCommand("combat-ls.refuse", reasonOf(error));
      }
      return action;
    },
  };
}

async function run(command: vscode.Command): Promise<void> {
  await vscode.commands.executeCommand(command.command, ...(command.arguments ?? []));
}

function reasonOf(error: unknown): string {
  // The client library's way to tell that the server no longer offers the action.
  if (error instanceof vscode.CancellationError) return overtaken;
  return messageOf(error);
}
