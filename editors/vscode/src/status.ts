// The item in the status bar, which spins until the mod's letters are safe and its findings are in.

import * as vscode from "vscode";

export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Left,
  );
  private running = 0;

  constructor(private readonly onError: (error: Error) => void) {
    this.item.name = "combat-ls";
    this.item.command = "combat-ls.showLog";
  }

  /** Until then, nothing says that the window has a mod. */
  show(): void {
    this.item.show();
  }

  /** Spins for as long as `work` takes, and tells the user if it fails. */
  track(work: Promise<unknown>): void {
    this.count(1);
    void work.catch(this.onError).finally(() => this.count(-1));
  }

  dispose(): void {
    this.item.dispose();
  }

  private count(change: number): void {
    this.running += change;
    const active = vscode.window.activeTextEditor?.document.uri;
    const done = active ? `Ready for ${vscode.workspace.asRelativePath(active)}` : "Ready";
    this.item.text = this.running > 0 ? "$(sync~spin) combat-ls" : "$(check) combat-ls";
    this.item.tooltip = this.running > 0 ? "Reading your mod" : done;
  }
}
