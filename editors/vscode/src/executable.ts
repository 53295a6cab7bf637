import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";

import { configuredServerPath } from "./settings";

/** Finds the server and tries it, since the language client's own errors name no cause. */
export async function findExecutable(extensionPath: string): Promise<Executable> {
  const name = process.platform === "win32" ? "combat-ls.exe" : "combat-ls";
  const command = configuredServerPath() ?? path.join(extensionPath, "server", name);
  // Windows looks for a bare name in the working folder first, so that is never the workspace.
  const options = { cwd: extensionPath };

  const { stdout } = await promisify(execFile)(command, ["--version"], {
    ...options,
    timeout: 30_000,
  }).catch((error: NodeJS.ErrnoException) => {
    const problem = error.code === "ENOENT" ? "does not exist" : "does not run";
    throw new Error(`${command} ${problem}`, { cause: error });
  });
  if (!stdout.startsWith("combat-ls ")) throw new Error(`${command} is another program`);
  return { command, args: ["--stdio"], options };
}

export async function explainStartFailure(
  error: Error,
  log: vscode.LogOutputChannel,
): Promise<void> {
  log.error(error.message, error.cause ?? "");
  const advice = configuredServerPath()
    ? "Correct the setting combat-ls.server.path, or clear it to use the bundled server."
    : `Install the extension built for ${process.platform}-${process.arch}, ` +
      "or set combat-ls.server.path to a combat-ls program.";
  const choice = await vscode.window.showErrorMessage(
    `combat-ls cannot start: ${error.message}. ${advice}`,
    "Open Setting",
    "Show Log",
  );
  if (choice === "Show Log") log.show();
  if (choice === "Open Setting") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "combat-ls.server.path");
  }
}
