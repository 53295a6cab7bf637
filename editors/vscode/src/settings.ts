import * as vscode from "vscode";

/** The user's settings under the names that the server and `combat-ls.toml` use. */
export function serverSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration("combat-ls");
  return {
    "game-dir": settings.get("gameDir"),
    game: settings.get("game"),
    engine: settings.get("engine"),
    encoding: settings.get("encoding"),
  };
}

/** VS Code hides an untrusted workspace's value: see `restrictedConfigurations` in package.json. */
export function configuredServerPath(): string | undefined {
  return vscode.workspace.getConfiguration("combat-ls").get<string>("server.path") || undefined;
}
