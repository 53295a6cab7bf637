import * as vscode from "vscode";

/**
 * The user's settings under the names that the server and `combat-ls.toml` use.
 * `editorEncoding` is how VS Code reads the scripts, if the user has set that.
 */
export function serverSettings(editorEncoding: string | undefined): Record<string, string> {
  const settings = vscode.workspace.getConfiguration("combat-ls");
  const values = {
    "game-dir": settings.get<string>("gameDir"),
    game: settings.get<string>("game"),
    engine: settings.get<string>("engine"),
    encoding: settings.get<string>("encoding") || editorEncoding,
    against: settings.get<string>("against"),
    "log-level": isSet(settings, "logLevel") ? settings.get<string>("logLevel") : undefined,
  };
  return Object.fromEntries(
    Object.entries(values).filter((entry): entry is [string, string] => Boolean(entry[1])),
  );
}

function isSet(settings: vscode.WorkspaceConfiguration, key: string): boolean {
  return settings.get(key) !== settings.inspect(key)?.defaultValue;
}

/** VS Code hides an untrusted workspace's value: see `restrictedConfigurations` in package.json. */
export function configuredServerPath(): string | undefined {
  return vscode.workspace.getConfiguration("combat-ls").get<string>("server.path") || undefined;
}
