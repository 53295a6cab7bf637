// @ts-check
// Lists to choose from. The page holds the answer for every choice, and shows those that are chosen.
// It uses tables.js, which comes before it.

/** @returns {HTMLSelectElement[]} */
const choices = () => Array.from(document.querySelectorAll("select"));

function applyChoices() {
  const chosen = new Set(choices().map((list) => `${list.name}=${list.selectedIndex}`));
  for (const part of all("[data-if]")) {
    part.classList.toggle("unchosen", !chosen.has(part.dataset.if ?? ""));
  }
  for (const head of all("th[aria-sort]")) {
    if (head instanceof HTMLTableCellElement) sortBy(head, head.getAttribute("aria-sort") ?? "");
  }
}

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
