// What the server sends, adapted to VS Code.

import * as vscode from "vscode";
import {
  CodeActionRequest,
  type LanguageClient,
  type Middleware,
} from "vscode-languageclient/node";

import { waitingActions } from "./actions";
import type { Letters } from "./letters";
import type { Status } from "./status";
import { prepareUndo } from "./undo";

/** The Problems panel lists no hints. One that only fades its text may stay out of it. */
export function listedInProblems(finding: vscode.Diagnostic): vscode.Diagnostic {
  const isFaded = finding.tags?.includes(vscode.DiagnosticTag.Unnecessary);
  if (finding.severity === vscode.DiagnosticSeverity.Hint && !isFaded) {
    finding.severity = vscode.DiagnosticSeverity.Information;
  }
  return finding;
}

/** Every edit passes here, since VS Code may read a closed file in a damaging way. */
export function keepingLetters(
  { documents }: Letters,
  status: Status,
  client: () => Promise<LanguageClient | undefined>,
): Middleware {
  async function prepare(edit: vscode.WorkspaceEdit): Promise<void> {
    await documents.prepare(edit);
    await prepareUndo(edit, documents, status);
  }

  async function resolve(document: vscode.TextDocument, action: vscode.CodeAction): Promise<void> {
    const provider = (await client())?.getFeature(CodeActionRequest.method).getProvider(document);
    await provider?.resolveCodeAction?.(action, new vscode.CancellationTokenSource().token);
  }

  return {
    ...waitingActions(prepare, resolve),
    async provideRenameEdits(document, position, newName, token, next) {
      const edit = await next(document, position, newName, token);
      if (edit) await prepare(edit);
      return edit;
    },
  };
}
