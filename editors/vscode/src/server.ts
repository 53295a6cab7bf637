import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  type LanguageClientOptions,
} from "vscode-languageclient/node";

import { explainStartFailure, findExecutable } from "./executable";
import { documentSelector } from "./languages";
import type { Letters } from "./letters";
import { keepingLetters, listedInProblems } from "./middleware";
import { serverSettings } from "./settings";
import type { Status } from "./status";

/** The server process, across restarts. */
export class Server {
  /** Each start and stop chains on the last, so that two servers never run at once. */
  private current: Promise<LanguageClient | undefined> | undefined;

  private readonly reportOutdated = new vscode.EventEmitter<void>();
  /** Something has changed that the last report was made from, or the server is a new one. */
  readonly onReportOutdated = this.reportOutdated.event;

  constructor(
    private readonly extensionPath: string,
    private readonly letters: Letters,
    private readonly status: Status,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** The client once it has started, or nothing if the server does not run. */
  async client(): Promise<LanguageClient | undefined> {
    const client = await this.current;
    return client?.isRunning() ? client : undefined;
  }

  startOnce(): void {
    this.current ??= this.start();
  }

  async restart(): Promise<void> {
    this.current = this.stop().then(() => this.start());
    await this.current;
  }

  async stop(): Promise<void> {
    const client = await this.client();
    await client?.dispose().catch((error: Error) => this.log.warn(error.message));
  }

  /** Ends once the findings for all that was sent have arrived, or the server has stopped. */
  async settled(): Promise<void> {
    const client = await this.client();
    await client?.sendRequest("combat-ls/settled").catch(() => {});
  }

  async sendSettings(): Promise<void> {
    const client = await this.client();
    await client?.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { "combat-ls": this.settings() },
    });
  }

  private async start(): Promise<LanguageClient | undefined> {
    this.status.show();
    try {
      const executable = await findExecutable(this.extensionPath);
      const client = new LanguageClient("combat-ls", executable, this.clientOptions());
      client.onNotification("combat-ls/reportOutdated", () => this.reportOutdated.fire());
      await client.start();
      this.reportOutdated.fire();
      this.log.info(`Started ${executable.command}`);
      return client;
    } catch (error) {
      void explainStartFailure(error instanceof Error ? error : new Error(String(error)), this.log);
      return undefined;
    }
  }

  private settings(): Record<string, string> {
    return serverSettings(this.letters.editorLabel());
  }

  private clientOptions(): LanguageClientOptions {
    return {
      documentSelector,
      outputChannel: this.log,
      initializationOptions: () => this.settings(),
      middleware: {
        ...keepingLetters(this.letters, this.status, () => this.client()),
        handleDiagnostics: (uri, findings, next) => next(uri, findings.map(listedInProblems)),
        // The server asks only for its own section, and spells the keys otherwise than VS Code.
        workspace: { configuration: ({ items }) => items.map(() => this.settings()) },
      },
    };
  }
}
