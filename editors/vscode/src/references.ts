import * as vscode from "vscode";
import type { Location, Position } from "vscode-languageclient/node";

import type { Server } from "./server";

/** The command behind every code lens. VS Code's own takes its classes, not LSP's plain JSON. */
export function showReferences(server: Server) {
  return async (uri: string, position: Position, locations: Location[]): Promise<void> => {
    const convert = (await server.client())?.protocol2CodeConverter;
    if (!convert) return;
    await vscode.commands.executeCommand(
      "editor.action.showReferences",
      convert.asUri(uri),
      convert.asPosition(position),
      locations.map((location) => convert.asLocation(location)),
    );
  };
}
