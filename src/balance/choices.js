// @ts-check
// Lists to choose from. The page holds the answer for every choice, in pieces; choices.rs tells how.
/* oxlint-disable no-unused-vars -- The later scripts use these. */

/** @returns {HTMLSelectElement[]} */
const choices = () => Array.from(document.querySelectorAll("select"));

function applyChoices() {
  /** @type {Map<string, number>} */
  const indices = new Map();
  for (const list of choices()) {
    const wanted = view.chosen[list.name];
    const index = Array.from(list.options).findIndex(({ value }) => value === wanted);
    list.selectedIndex = Math.max(index, 0);
    indices.set(list.name, list.selectedIndex);
  }
  const pieces = JSON.parse(document.getElementById("pieces")?.textContent ?? "[]");
  showChosenParts(document, indices, pieces);
}

/** @param {ParentNode} root @param {Map<string, number>} indices @param {string[]} pieces */
function showChosenParts(root, indices, pieces) {
  for (const part of all("[data-by]", root)) {
    const { by = "", parts = "", shown = "0" } = part.dataset;
    const index = indices.get(by) ?? 0;
    if (!part.isConnected || index === Number(shown)) continue;
    const numbers = parts.split(",")[index]?.match(/\d+/g) ?? [];
    part.innerHTML = numbers.map((number) => pieces[Number(number)]).join("");
    part.dataset.shown = String(index);
    showChosenParts(part, indices, pieces);
  }
}
