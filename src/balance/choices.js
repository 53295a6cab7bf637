// @ts-check
// Lists to choose from. The page holds the answer for every choice, and shows those that are chosen.
// It uses tables.js, which comes before it, and tells filter.js of a new choice.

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
  document.dispatchEvent(new Event("newchoice"));
}

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement) applyChoices();
});
