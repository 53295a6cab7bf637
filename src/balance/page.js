// @ts-check
// Links, clicks, keys and the browser's history. It uses the other scripts, which come before it.
// Events are caught at the document, since an editor replaces all of `main` after an edit.

/** A page inside an editor has none of its own. */
const hasHistory = window === window.top;

/** Shows an element wherever it is: filtered away, or in a closed list. @param {HTMLElement} target */
function reveal(target) {
  if (target.closest("[hidden]")) {
    box.value = "";
    if (target.closest("[data-games]")) delete view.chosen.whose;
    applyChoices();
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
  view.revealed = target.id;
  markRevealed(target);
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: target.offsetHeight > innerHeight / 2 ? "start" : "center" });
}

function keepInHistory() {
  history.replaceState(currentView(), "");
}

/** @param {string} id */
function follow(id) {
  const target = document.getElementById(id);
  if (!target) return;
  if (hasHistory) {
    keepInHistory();
    history.pushState(null, "", `#${id}`);
  }
  reveal(target);
}

/** Names in the scripts are the same in any letter case. */
function revealAddress() {
  const wanted = location.hash.toLowerCase();
  const target = all("main [id]").find(({ id }) => `#${encodeURI(id)}`.toLowerCase() === wanted);
  if (target) reveal(target);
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

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) return;
  view.chosen[target.name] = target.value;
  showView(currentView());
});

box.addEventListener("keydown", (event) => {
  const [best] = bestItems;
  if (event.key !== "Enter" || event.isComposing || !best) return;
  // Else the key would also act on what gets the focus.
  event.preventDefault();
  reveal(best);
});

// An editor brings the rows of a newer report, or the view from before a reload.
document.addEventListener("newreport", (event) => {
  if (!(event instanceof CustomEvent)) return;
  const { main, view: wanted = currentView() } = event.detail;
  if (main !== undefined)
    /** @type {HTMLElement} */ (document.querySelector("main")).innerHTML = main;
  showView(wanted);
});

if (hasHistory) {
  history.scrollRestoration = "manual";
  afterEachStep(keepInHistory);
  addEventListener("pageshow", () => (history.state ? showView(history.state) : revealAddress()));
  // Back leads to an earlier place, and leaves the hero as he is.
  addEventListener("popstate", ({ state }) =>
    state ? showView({ ...state, chosen: view.chosen }) : revealAddress(),
  );
}
foldLongTables();
