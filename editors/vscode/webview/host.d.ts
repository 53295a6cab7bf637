/** What VS Code gives a webview's script. */
declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): { uri: string; view?: View } | undefined;
  setState(state: { uri: string; view: View }): void;
};
