// @ts-check
// What the report gains in VS Code: new content without a reload, and links to lines.

const editor = acquireVsCodeApi();
const { postMessage: tell } = editor;

function makeLinksFocusable() {
  for (const link of document.querySelectorAll("[data-at]")) link.setAttribute("tabindex", "0");
}

/** The page's own links and lists come first. @param {Event} event */
function goToLine(event) {
  if (!(event.target instanceof Element)) return;
  const at = event.target.closest("[data-at], a, summary, button")?.getAttribute("data-at");
  if (!at) return;
  event.preventDefault();
  tell({ at });
}

window.addEventListener(
  "message",
  (/** @type {MessageEvent<{ main?: string, uri: string }>} */ { data }) => {
    editor.setState({ uri: data.uri });
    if (data.main === undefined) return;
    document.dispatchEvent(new CustomEvent("newreport", { detail: data.main }));
    makeLinksFocusable();
  },
);
document.addEventListener("click", goToLine, { capture: true });
document.addEventListener("keydown", (event) => event.key === "Enter" && goToLine(event));
makeLinksFocusable();
tell({ isReady: true });
