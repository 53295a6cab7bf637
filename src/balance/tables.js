// @ts-check
// Tables that sort, and long ones that show only their first rows until the reader asks for all.
/* oxlint-disable no-unused-vars -- The later scripts use these. */

const ROWS_AT_ONCE = 25;

/** Without its card. @param {Node} node @returns {string} */
function shownText(node) {
  if (!(node instanceof Element)) return node.textContent ?? "";
  if (node.matches(".card")) return "";
  return Array.from(node.childNodes, shownText).join("");
}

/** Each `tbody` is one row. A cell with no number goes last in both directions.
 * @param {HTMLTableCellElement} head @param {string} direction */
function sortBy(head, direction) {
  const table = /** @type {HTMLTableElement} */ (head.closest("table"));
  for (const other of all("[aria-sort]", table)) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", direction);

  const sign = direction === "ascending" ? 1 : -1;
  const rows = Array.from(table.tBodies, (body) => {
    const cell = body.rows[0]?.cells[head.cellIndex];
    const text = cell ? shownText(cell) : "";
    return { body, text, number: Number.parseFloat(text) };
  });
  rows.sort((a, b) => {
    if (head.dataset.sort === "text") return sign * a.text.localeCompare(b.text);
    const unknown = Number(Number.isNaN(a.number)) - Number(Number.isNaN(b.number));
    return unknown || sign * (a.number - b.number) || 0;
  });
  table.append(...rows.map((row) => row.body));
}

function sortTables() {
  for (const head of all("th[data-sort]")) {
    const wanted = view.sorted[homeOf(head)];
    if (head instanceof HTMLTableCellElement && wanted?.head === head.textContent)
      sortBy(head, wanted.direction);
  }
}

/** Numbers go largest first, since the outliers are wanted. @param {HTMLTableCellElement} head */
function nextDirection(head) {
  const now = head.getAttribute("aria-sort");
  if (now) return now === "ascending" ? "descending" : "ascending";
  return head.dataset.sort === "text" ? "ascending" : "descending";
}

document.addEventListener("click", ({ target }) => {
  const head = target instanceof Element && target.closest("th[data-sort]");
  if (!(head instanceof HTMLTableCellElement)) return;
  const direction = nextDirection(head);
  view.sorted[homeOf(head)] = { head: head.textContent ?? "", direction };
  sortBy(head, direction);
  foldLongTables();
});

/** @param {HTMLElement} row */
const isInUse = (row) => row.matches(".revealed, :has(details[open] > .card)");

function foldLongTables() {
  for (const table of all("table[data-long]")) {
    const rows = all(":scope > tbody:not([hidden])", table);
    // To hide only a few would save no room.
    const isFolded = !view.unfolded.includes(homeOf(table)) && rows.length > 1.5 * ROWS_AT_ONCE;
    for (const [index, row] of rows.entries()) {
      row.classList.toggle("folded", isFolded && index >= ROWS_AT_ONCE && !isInUse(row));
    }
    if (table.nextElementSibling?.matches(".rest")) table.nextElementSibling.remove();
    if (isFolded) table.after(noteBelow(table, rows.length));
  }
}

/** @param {HTMLElement} table @param {number} total */
function noteBelow(table, total) {
  const button = document.createElement("button");
  button.textContent = "Show all";
  button.addEventListener("click", () => {
    const next = table.querySelector(".folded:not([hidden]) :is(summary, a)");
    view.unfolded.push(homeOf(table));
    foldLongTables();
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  });
  const note = document.createElement("p");
  note.className = "rest";
  note.append(`These are the first ${ROWS_AT_ONCE} of ${total} rows. `, button);
  return note;
}
