// @ts-check
// What the report gains in VS Code: new content without a reload, and links to lines.

const { postMessage: tell } = acquireVsCodeApi();
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

const makeLinksFocusable = () => {
  for (const link of main.querySelectorAll("[data-at]")) link.setAttribute("tabindex", "0");
};

/** @param {Event} event */
const follow = ({ target }) => {
  const at = target instanceof Element && target.closest("[data-at]")?.getAttribute("data-at");
  if (at) tell({ at });
};

// The filter box lies outside `main`, so it keeps its text.
window.addEventListener("message", (/** @type {MessageEvent<{ main: string }>} */ { data }) => {
  const { scrollX, scrollY } = window;
  main.innerHTML = data.main;
  makeLinksFocusable();
  document.getElementById("filter")?.dispatchEvent(new Event("input"));
  window.scrollTo(scrollX, scrollY);
});
main.addEventListener("click", follow);
main.addEventListener("keydown", (event) => event.key === "Enter" && follow(event));
makeLinksFocusable();
tell({ isReady: true });
