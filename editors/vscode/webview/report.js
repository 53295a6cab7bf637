// @ts-check
// What the report gains in VS Code: new content without a reload, a view that outlasts one, and links to lines.
// The report's own script comes before it.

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

/** @param {string} problem */
function asMarkup(problem) {
  const paragraph = document.createElement("p");
  paragraph.textContent = problem;
  return paragraph.outerHTML;
}

/** The file that the report is of. Nothing until the editor has said it. @type {string | undefined} */
let shownUri;

function keepView() {
  if (shownUri) editor.setState({ uri: shownUri, view: currentView() });
}

window.addEventListener(
  "message",
  (/** @type {MessageEvent<{ main?: string, problem?: string, uri: string }>} */ { data }) => {
    const kept = editor.getState();
    const view = !shownUri && kept?.uri === data.uri ? kept.view : undefined;
    const main = data.problem === undefined ? data.main : asMarkup(data.problem);
    shownUri = data.uri;
    if (main !== undefined || view) {
      document.dispatchEvent(new CustomEvent("newreport", { detail: { main, view } }));
      makeLinksFocusable();
    }
    keepView();
  },
);
for (const change of ["change", "input", "click", "scrollend"])
  window.addEventListener(change, keepView);
document.addEventListener("toggle", keepView, { capture: true });
document.addEventListener("click", goToLine, { capture: true });
document.addEventListener("keydown", (event) => event.key === "Enter" && goToLine(event));
makeLinksFocusable();
tell({ isReady: true });
