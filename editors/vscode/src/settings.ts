import * as vscode from "vscode";

/**
 * The user's settings under the names that the server and `combat-ls.toml` use.
 * `editorEncoding` is how VS Code reads the scripts, if that says which letters they hold.
 */
export function serverSettings(editorEncoding: string | undefined): Record<string, string> {
  const settings = vscode.workspace.getConfiguration("combat-ls");
  const values = {
    "game-dir": settings.get<string>("gameDir"),
    game: settings.get<string>("game"),
    engine: settings.get<string>("engine"),
    encoding: settings.get<string>("encoding") || editorEncoding,
    against: settings.get<string>("against"),
    "log-level": settings.get<string>("logLevel"),
  };
  return Object.fromEntries(
    Object.entries(values).filter((entry): entry is [string, string] => Boolean(entry[1])),
  );
}

/** VS Code hides an untrusted workspace's value: see `restrictedConfigurations` in package.json. */
export function configuredServerPath(): string | undefined {
  return vscode.workspace.getConfiguration("combat-ls").get<string>("server.path") || undefined;
}
