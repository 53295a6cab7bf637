// @ts-check
// Links, sorting and printing. It uses filter.js, which comes before it.
// Events are caught at the document, since an editor replaces all of `main` after an edit.

/** Shows an element wherever it is: filtered away, or in a closed list. @param {HTMLElement} target */
function reveal(target) {
  if (target.closest("[hidden]")) {
    box.value = "";
    applyFilter();
  }
  for (
    let list = target.closest("details:not([open])");
    list;
    list = target.closest("details:not([open])")
  ) {
    list.setAttribute("open", "");
  }
  if (target.matches(".npcs > tbody")) target.querySelector("details")?.setAttribute("open", "");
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

/** Each `tbody` is one row. A cell with no number goes last in both directions.
 * @param {HTMLTableCellElement} head @param {string} direction */
function sortBy(head, direction) {
  const table = /** @type {HTMLTableElement} */ (head.closest("table"));
  for (const other of all("[aria-sort]", table)) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", direction);

  const sign = direction === "ascending" ? 1 : -1;
  const rows = Array.from(table.tBodies, (body) => {
    const text = body.rows[0]?.cells[head.cellIndex]?.textContent ?? "";
    return { body, text, number: Number.parseFloat(text) };
  });
  rows.sort((a, b) => {
    if (head.dataset.sort === "text") return sign * a.text.localeCompare(b.text);
    const unknown = Number(Number.isNaN(a.number)) - Number(Number.isNaN(b.number));
    return unknown || sign * (a.number - b.number) || 0;
  });
  table.append(...rows.map((row) => row.body));
}

/** Numbers go largest first, since the outliers are wanted. @param {HTMLTableCellElement} head */
function nextDirection(head) {
  const now = head.getAttribute("aria-sort");
  if (now) return now === "ascending" ? "descending" : "ascending";
  return head.dataset.sort === "text" ? "ascending" : "descending";
}

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element) || event.defaultPrevented) return;
  const head = event.target.closest("th[data-sort]");
  if (head instanceof HTMLTableCellElement) sortBy(head, nextDirection(head));

  const link = event.target.closest('a[href^="#"], [data-to]');
  if (!link) return;
  event.preventDefault();
  follow(link.getAttribute("data-to") ?? link.getAttribute("href")?.slice(1) ?? "");
});

/** Puts in the rows of a newer report, and keeps what the reader has sorted, opened and typed.
 * An editor sends this event.
 * @param {string} markup */
function replaceMain(markup) {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const { scrollX, scrollY } = window;
  const sorted = all("[data-sort]").map((head) => head.getAttribute("aria-sort"));
  const opened = new Set(all("details[open]:not([data-opened-by-filter])").map(placeOf));
  main.innerHTML = markup;
  for (const list of all("details")) list.toggleAttribute("open", opened.has(placeOf(list)));
  for (const [index, head] of all("[data-sort]").entries()) {
    const direction = sorted[index];
    if (direction && head instanceof HTMLTableCellElement) sortBy(head, direction);
  }
  applyFilter();
  scrollTo(scrollX, scrollY);
}

/** Tells a list from the others in a way that an edit seldom changes. @param {HTMLElement} list */
function placeOf(list) {
  return `${list.closest("[id]")?.id} ${list.firstElementChild?.textContent}`;
}

document.addEventListener("newreport", (event) => {
  if (event instanceof CustomEvent) replaceMain(event.detail);
});

// Paper cannot be opened.
addEventListener("beforeprint", () => {
  for (const list of all("details:not([open], [data-long] *)")) {
    list.setAttribute("open", "");
    list.setAttribute("data-opened-for-print", "");
  }
});
addEventListener("afterprint", () => {
  for (const list of all("[data-opened-for-print]")) {
    list.removeAttribute("open");
    list.removeAttribute("data-opened-for-print");
  }
});
