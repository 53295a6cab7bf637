// @ts-check
// The filter: an item stays if it, or a group around it, has every word. A group goes with its last item.

const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const matches = /** @type {HTMLOutputElement} */ (document.getElementById("matches"));

/** @param {string} selector @returns {HTMLElement[]} */
const all = (selector) => Array.from(document.querySelectorAll(selector));

/** @param {HTMLElement | null | undefined} element @returns {string} */
const groupWords = (element) => {
  const group = element?.parentElement?.closest("[data-group]");
  return group instanceof HTMLElement ? `${group.dataset.group} ${groupWords(group)}` : "";
};

const apply = () => {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const items = all("[data-item]");
  for (const item of items) {
    const text = `${item.textContent} ${item.dataset.item} ${groupWords(item)}`.toLowerCase();
    item.hidden = !words.every((word) => text.includes(word));
  }
  for (const group of all("[data-group]")) {
    group.hidden = words.length > 0 && !group.querySelector("[data-item]:not([hidden])");
  }
  const shown = items.filter((item) => !item.hidden).length;
  matches.value = words.length > 0 ? `${shown} of ${items.length}` : "";
};

filter.addEventListener("input", apply);
