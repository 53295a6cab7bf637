import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

import * as vscode from "vscode";
import type { TextDocumentIdentifier } from "vscode-languageclient/node";

import { adoptGothicScript, isServed } from "./languages";
import type { Server } from "./server";

interface Report {
  html: string;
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
}

const viewType = "combat-ls.report";

/** The page is made anew once typing pauses for this long. */
const pauseMilliseconds = 200;

/** The one "Combat Report" panel. */
export class ReportPanel implements vscode.Disposable {
  private shown: Shown | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly assets: vscode.Uri;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => isServed(document) && this.refresh(),
    ),
    vscode.workspace.onDidCloseTextDocument((document) => isServed(document) && this.refresh()),
    // The server publishes anew when a closed file or the game folder changes the findings.
    vscode.languages.onDidChangeDiagnostics(() => this.refresh()),
    vscode.window.registerWebviewPanelSerializer(viewType, {
      deserializeWebviewPanel: (panel, state: State | undefined) => this.restore(panel, state),
    }),
  );

  constructor(
    private readonly server: Server,
    extension: vscode.Uri,
  ) {
    this.assets = vscode.Uri.joinPath(extension, "webview");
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

  refresh(): void {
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
    return client.sendRequest<Report>("combat-ls/report", { textDocument });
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
    panel.title = titleOf(report);
    panel.webview.html = this.hosted(report.html);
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
    // A stale page would mislead, so the reason takes its place.
    const report = await this.request(shown.uri).catch((error: unknown) => ({
      html: `<main><p>${messageOf(error).replace(/[&<]/g, (c) => `&#${c.charCodeAt(0)};`)}</p></main>`,
      files: [],
    }));
    if (this.shown !== shown || report.html === shown.report.html) return;
    shown.report = report;
    await this.send(mainOf(report));
  }

  /**
   * A page that was moved to another window starts again from its first content.
   * Any other is left as it is, since drawing it again would swallow a click.
   */
  private async greet({ firstReport, report }: Shown): Promise<void> {
    await this.send(report === firstReport ? undefined : mainOf(report));
  }

  private async send(main: string | undefined): Promise<void> {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- A webview is no window.
    await this.shown?.panel.webview.postMessage({ main, uri: this.shown.uri.toString() });
  }

  /** Only the page's own style and script, and ours, may run. The server escapes every other `<`. */
  private hosted(html: string): string {
    const nonce = randomUUID();
    // Ours go into the page, since VS Code shows it without waiting for linked files.
    const asset = (name: string) =>
      readFileSync(vscode.Uri.joinPath(this.assets, name).fsPath, "utf8");
    const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
    return html
      .replace(/(?<=Content-Security-Policy" content=")[^"]*/, policy)
      .replace(/<link rel="icon"[^>]*>/, "")
      .replace("</head>", () => `<style>${asset("report.css")}</style></head>`)
      .replace("</body>", () => `<script>${asset("report.js")}</script></body>`)
      .replace(/<(style|script)\b/g, `<$1 nonce="${nonce}"`);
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

function mainOf({ html }: Report): string {
  return html.slice(html.indexOf("<main>") + "<main>".length, html.lastIndexOf("</main>"));
}

/** The page's heading names the mod and the file. */
function titleOf({ html }: Report): string {
  const letters: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"' };
  const heading = /<h1>(.*?)<\/h1>/.exec(html)?.[1] ?? "";
  return `Report of ${heading.replace(/&(\w+);/g, (_, name: string) => letters[name] ?? "")}`;
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
