import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

import * as vscode from "vscode";
import type { TextDocumentIdentifier } from "vscode-languageclient/node";

import { messageOf } from "./errors";
import { adoptGothicScript } from "./languages";
import type { Server } from "./server";

/** The parts of the page, as the server sends them. */
interface Report {
  /** Plain text. */
  title: string;
  style: string;
  script: string;
  /** The markup before `main`. */
  filterBar: string;
  /** The markup within `main`. */
  main: string;
  /** The URIs that a link's first number counts. */
  files: string[];
}

/** From webview/report.js. A link is "file:line". */
interface Message {
  at?: string;
  isReady?: boolean;
}

/** What the page keeps across a reload of the window. */
interface State {
  uri?: string;
}

interface Shown {
  panel: vscode.WebviewPanel;
  uri: vscode.Uri;
  /** What the page starts with, each time that it is loaded. */
  firstReport: Report;
  report: Report;
  /** Why there is no report any more, if there is none. */
  problem?: string | undefined;
}

const viewType = "combat-ls.report";

/** The page is made anew once typing pauses for this long. */
const pauseMilliseconds = 200;

/** The one "Combat Report" panel. */
export class ReportPanel implements vscode.Disposable {
  private shown: Shown | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Answers can overtake each other, and only the last one asked for counts. */
  private updates = 0;
  private readonly assets: vscode.Uri;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    extension: vscode.Uri,
  ) {
    this.assets = vscode.Uri.joinPath(extension, "webview");
    this.listeners = vscode.Disposable.from(
      server.onReportOutdated(() => this.refresh()),
      vscode.window.registerWebviewPanelSerializer(viewType, {
        deserializeWebviewPanel: (panel, state: State | undefined) => this.restore(panel, state),
      }),
    );
  }

  /** Shows the report of the active file, beside it. */
  async show(): Promise<void> {
    const uri = vscode.window.activeTextEditor?.document.uri ?? this.shown?.uri;
    try {
      if (!uri) throw new Error("Open a COMBAT.INI or a Gothic script first.");
      const report = await this.request(uri);
      const panel = this.shown?.panel ?? this.createPanel();
      this.fill(panel, uri, report);
      panel.reveal(undefined, true);
    } catch (error) {
      void vscode.window.showErrorMessage(`combat-ls: ${messageOf(error)}`);
    }
  }

  private refresh(): void {
    clearTimeout(this.timer);
    if (this.shown) this.timer = setTimeout(() => void this.update(), pauseMilliseconds);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
    this.shown?.panel.dispose();
  }

  private async request(uri: vscode.Uri): Promise<Report> {
    this.server.startOnce();
    const client = await this.server.client();
    if (!client) throw new Error("The server is not running.");
    const textDocument: TextDocumentIdentifier = { uri: client.code2ProtocolConverter.asUri(uri) };
    return client.sendRequest<Report>("combat-ls/report", { textDocument, live: true });
  }

  private async restore(panel: vscode.WebviewPanel, state: State | undefined): Promise<void> {
    try {
      const uri = vscode.Uri.parse(state?.uri ?? "", true);
      this.fill(this.connect(panel), uri, await this.request(uri));
    } catch {
      // Its file is gone, or no longer has a report.
      panel.dispose();
    }
  }

  private fill(panel: vscode.WebviewPanel, uri: vscode.Uri, report: Report): void {
    this.shown = { panel, uri, firstReport: report, report };
    panel.title = `Report of ${report.title}`;
    panel.webview.html = this.page(report);
  }

  private createPanel(): vscode.WebviewPanel {
    const where = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, localResourceRoots: [], retainContextWhenHidden: true };
    return this.connect(
      vscode.window.createWebviewPanel(viewType, "Combat Report", where, options),
    );
  }

  private connect(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    panel.onDidDispose(() => (this.shown = undefined));
    panel.onDidChangeViewState(() => this.refresh());
    panel.webview.onDidReceiveMessage(async ({ at, isReady }: Message) => {
      if (isReady && this.shown) await this.greet(this.shown);
      if (at) await this.goTo(at);
    });
    return panel;
  }

  private async update(): Promise<void> {
    const shown = this.shown;
    if (!shown?.panel.visible) return;
    const update = ++this.updates;
    let { report } = shown;
    let problem: string | undefined;
    try {
      report = await this.request(shown.uri);
    } catch (error) {
      // A stale page would mislead, so the reason takes its place.
      problem = messageOf(error);
    }
    if (this.shown !== shown || update !== this.updates) return;
    const isNews = report.main !== shown.report.main || problem !== shown.problem;
    Object.assign(shown, { report, problem });
    if (isNews) await this.send(report.main);
  }

  /**
   * A page that was moved to another window starts again from its first content.
   * Any other is left as it is, since drawing it again would swallow a click.
   */
  private async greet({ firstReport, report }: Shown): Promise<void> {
    await this.send(report.main === firstReport.main ? undefined : report.main);
  }

  private async send(main: string | undefined): Promise<void> {
    if (!this.shown) return;
    const { panel, problem, uri } = this.shown;
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- A webview is no window.
    await panel.webview.postMessage({ main, problem, uri: uri.toString() });
  }

  /** Only the report's own style and script, and ours, may run. */
  private page({ style, script, filterBar, main }: Report): string {
    const nonce = randomUUID();
    // Ours go into the page, since VS Code shows it without waiting for linked files.
    const asset = (name: string) =>
      readFileSync(vscode.Uri.joinPath(this.assets, name).fsPath, "utf8");
    const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
    return `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <meta name="viewport" content="width=device-width, initial-scale=1">
          <style nonce="${nonce}">${style}${asset("report.css")}</style>
        </head>
        <body>
          ${filterBar}<main>${main}</main>
          <script nonce="${nonce}">${script}${asset("report.js")}</script>
        </body>
      </html>`;
  }

  private async goTo(at: string): Promise<void> {
    const [file = -1, line = 1] = at.split(":").map(Number);
    const uri = this.shown?.report.files[file];
    if (!uri) return;
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    await adoptGothicScript(document);
    const editors = vscode.window.visibleTextEditors;
    const beside = editors.find((editor) => editor.document === document) ?? editors[0];
    const { viewColumn } = await vscode.window.showTextDocument(document, {
      viewColumn: beside?.viewColumn ?? vscode.ViewColumn.Beside,
      selection: new vscode.Range(line - 1, 0, line - 1, 0),
    });
    // VS Code may learn of the click only now, and make the report the active tab again.
    await vscode.window.showTextDocument(document, viewColumn);
  }
}
