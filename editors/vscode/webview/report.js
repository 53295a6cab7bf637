// @ts-check
// What the report gains in VS Code: new content without a reload, a view that outlasts one, and links to lines.
// The report's own script comes before it.

const editor = acquireVsCodeApi();
const { postMessage: tell } = editor;

function makeLinksFocusable() {
  for (const link of document.querySelectorAll("[data-at]")) link.setAttribute("tabindex", "0");
}

/** The page's own links and lists come first, and a card's text is there to be copied. @param {Event} event */
function goToLine(event) {
  if (!(event.target instanceof Element)) return;
  const at = event.target.closest("[data-at], a, summary, button, .card")?.getAttribute("data-at");
  const endsSelection = event.type === "click" && getSelection()?.isCollapsed === false;
  if (!at || endsSelection) return;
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
    const earlier = !shownUri && kept?.uri === data.uri ? kept.view : undefined;
    const main = data.problem === undefined ? data.main : asMarkup(data.problem);
    shownUri = data.uri;
    if (main !== undefined || earlier) {
      document.dispatchEvent(new CustomEvent("newreport", { detail: { main, view: earlier } }));
      makeLinksFocusable();
    }
    keepView();
  },
);
afterEachStep(keepView);
document.addEventListener("click", goToLine, { capture: true });
document.addEventListener("keydown", (event) => event.key === "Enter" && goToLine(event));
makeLinksFocusable();
tell({ isReady: true });
