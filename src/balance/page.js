// @ts-check
// Links, clicks and keys, and what an editor keeps. It uses the other scripts, which come before it.
// Events are caught at the document, since an editor replaces all of `main` after an edit.

/** Shows an element wherever it is: filtered away, or in a closed list. @param {HTMLElement} target */
function reveal(target) {
  if (target.closest("[hidden]")) {
    box.value = "";
    applyFilter();
  }
  target.closest(".folded")?.classList.remove("folded");
  for (
    let list = target.closest("details:not([open])");
    list;
    list = target.closest("details:not([open])")
  ) {
    list.setAttribute("open", "");
  }
  if (target.matches(".sheets > tbody")) target.querySelector("details")?.setAttribute("open", "");
  for (const earlier of all(".revealed")) earlier.classList.remove("revealed");
  target.classList.add("revealed");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: target.offsetHeight > innerHeight / 2 ? "start" : "center" });
}

/** @param {string} id */
function follow(id) {
  const target = document.getElementById(id);
  if (!target) return;
  // A page inside an editor has no history of its own.
  if (window === window.top) history.pushState(null, "", `#${id}`);
  reveal(target);
  rememberFilter();
}

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element) || event.defaultPrevented) return;
  const best =
    bestItems[Number(event.target.closest("[data-best]")?.getAttribute("data-best") ?? -1)];
  if (best) reveal(best);

  // The filter shows only the matching names of such a list. A click asks for all of them.
  const partial = event.target.closest(".more[data-opened-by-filter] > summary");
  partial?.parentElement?.removeAttribute("data-opened-by-filter");
  if (partial) event.preventDefault();

  const link = event.target.closest('a[href^="#"], [data-to]');
  if (!link) return;
  event.preventDefault();
  follow(link.getAttribute("data-to") ?? link.getAttribute("href")?.slice(1) ?? "");
});

box.addEventListener("keydown", (event) => {
  const [best] = bestItems;
  if (event.key !== "Enter" || event.isComposing || !best) return;
  // Else the key would also act on what gets the focus.
  event.preventDefault();
  reveal(best);
});

/** By their words, since an edit may add or remove one. @returns {Record<string, string>} */
const currentChoices = () => Object.fromEntries(choices().map((list) => [list.name, list.value]));

/** @param {Record<string, string>} earlier */
function restoreChoices(earlier) {
  for (const list of choices()) {
    const index = Array.from(list.options).findIndex(({ value }) => value === earlier[list.name]);
    list.selectedIndex = Math.max(index, 0);
  }
  applyChoices();
}

/** What the reader has typed, chosen, sorted, opened and scrolled to.
 * @typedef {{ filter: string, chosen?: Record<string, string>, sorted: (string | null)[], opened: string[], unfolded: boolean[], x: number, y: number }} View */

/** @returns {View} */
function currentView() {
  return {
    filter: box.value,
    chosen: currentChoices(),
    sorted: all("[data-sort]").map((head) => head.getAttribute("aria-sort")),
    opened: all("details[open]:not([data-opened-by-filter])").map(placeOf),
    unfolded: all("table[data-long]").map((table) => table.hasAttribute("data-unfolded")),
    x: scrollX,
    y: scrollY,
  };
}

/** @param {View} view */
function showView(view) {
  restoreChoices(view.chosen ?? {});
  const opened = new Set(view.opened);
  for (const list of all("details")) list.toggleAttribute("open", opened.has(placeOf(list)));
  for (const [index, table] of all("table[data-long]").entries()) {
    table.toggleAttribute("data-unfolded", view.unfolded[index] ?? false);
  }
  for (const [index, head] of all("[data-sort]").entries()) {
    const direction = view.sorted[index];
    if (direction && head instanceof HTMLTableCellElement) sortBy(head, direction);
  }
  box.value = view.filter;
  applyFilter();
  scrollTo(view.x, view.y);
}

/** Tells a list from the others in a way that an edit seldom changes. @param {HTMLElement} list */
function placeOf(list) {
  return `${list.closest("[id]")?.id} ${list.firstElementChild?.textContent}`;
}

// An editor brings the rows of a newer report, or the view from before a reload.
document.addEventListener("newreport", (event) => {
  if (!(event instanceof CustomEvent)) return;
  const { main, view = currentView() } = event.detail;
  if (main !== undefined)
    /** @type {HTMLElement} */ (document.querySelector("main")).innerHTML = main;
  showView(view);
});

foldLongTables();
