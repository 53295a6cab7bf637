// Code actions that get their edit only when they are picked, since preparing it opens its files.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

import { messageOf } from "./errors";

const overtaken = "A file has just changed, so nothing was done. Try again.";

/** Far more than are listed while one menu stays open. */
const mostCommands = 200;
const commands: vscode.Disposable[] = [];
let commandCount = 0;

/** `resolve` goes the way that VS Code does when an action is picked. */
export function waitingActions(
  prepare: (edit: vscode.WorkspaceEdit) => Promise<void>,
  resolve: (document: vscode.TextDocument, action: vscode.CodeAction) => Promise<unknown>,
): Middleware {
  /** What the server sent for each action that is not yet picked. */
  const waiting = new WeakMap<vscode.CodeAction, Pick<vscode.CodeAction, "edit" | "command">>();

  /**
   * VS Code forgets the actions behind the light bulb's menu when findings arrive. It then asks for
   * no edit, and can still run only a command that has no arguments.
   */
  async function applyIfForgotten(
    document: vscode.TextDocument,
    action: vscode.CodeAction,
  ): Promise<void> {
    if (!waiting.has(action)) return;
    await resolve(document, action);
    if (action.edit) await vscode.workspace.applyEdit(action.edit, { isRefactoring: true });
  }

  return {
    async provideCodeActions(document, range, context, token, next) {
      const actions = await next(document, range, context, token);
      for (const action of actions ?? []) {
        if (!(action instanceof vscode.CodeAction)) continue;
        // Such an edit opens nothing.
        if (action.edit?.size === 1 && action.edit.has(document.uri)) continue;
        waiting.set(action, { ...action });
        delete action.edit;
        action.command = newCommand(action.title, () => applyIfForgotten(document, action));
      }
      return actions;
    },
    async resolveCodeAction(action, token, next) {
      const sent = waiting.get(action);
      if (!sent) return action;
      waiting.delete(action);
      const active = vscode.window.activeTextEditor?.document;
      const version = active?.version;
      try {
        const { edit, command } =
          (sent.edit || sent.command ? sent : await next(action, token)) ?? {};
        // It tells why there is no edit.
        if (command)
          await vscode.commands.executeCommand(command.command, ...(command.arguments ?? []));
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

function newCommand(title: string, run: () => Promise<void>): vscode.Command {
  commandCount += 1;
  const command = `combat-ls.action.${commandCount}`;
  commands.push(vscode.commands.registerCommand(command, run));
  if (commands.length > mostCommands) commands.shift()?.dispose();
  return { title, command };
}

function reasonOf(error: unknown): string {
  // The client library's way to tell that the server no longer offers the action.
  if (error instanceof vscode.CancellationError) return overtaken;
  return messageOf(error);
}
