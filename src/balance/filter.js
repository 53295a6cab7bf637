// @ts-check
// The filter. An item stays if every term is in it, or in the heading of a group around it.
// A group goes with its last item. Each match is marked, and a closed list opens to show it.

const box = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const matches = /** @type {HTMLOutputElement} */ (document.getElementById("matches"));

/** @param {string} selector @param {ParentNode} root @returns {HTMLElement[]} */
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));

/** What a search ignores: case, accents and underscores. Each letter keeps its place. @param {string} text */
const plain = (text) =>
  text
    .replace(/[^\0-\x7f]/g, (letter) => letter.normalize("NFD").charAt(0))
    .replaceAll("_", " ")
    .toLowerCase();

/** @param {Element} element @returns {Text[]} */
function textNodes(element) {
  if (element.hasAttribute("data-no-filter")) return [];
  return Array.from(element.childNodes).flatMap((child) => {
    if (child instanceof Text) return [child];
    return child instanceof Element ? textNodes(child) : [];
  });
}

/** @type {WeakMap<HTMLElement, string>} */
const knownWords = new WeakMap();

/** An item's text, or a group's name. @param {HTMLElement} element */
function wordsOf(element) {
  let words = knownWords.get(element);
  if (words === undefined) {
    const { item, group } = element.dataset;
    const texts = item === undefined ? [] : textNodes(element).map((node) => node.data);
    words = plain([item, group, ...texts].join("\n"));
    knownWords.set(element, words);
  }
  return words;
}

/** @param {HTMLElement} element @returns {HTMLElement[]} */
function groupsAround(element) {
  const group = element.parentElement?.closest("[data-group]");
  return group instanceof HTMLElement ? [group, ...groupsAround(group)] : [];
}

/** A number matches only as a whole, so that 2 doesn't find 22. @param {string} word */
function patternOf(word) {
  const escaped = plain(word).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  if (/^\d+$/.test(word)) return `(?<!\\d)0*${Number(word)}(?!\\d)`;
  return /_\d+$/.test(word) ? `${escaped}(?!\\d)` : escaped;
}

/** "tactic 22" is one term if the page has it, and else two. @param {HTMLElement[]} items */
function termsFor(items) {
  /** @type {RegExp[]} */
  const terms = [];
  for (const [, word = "", number] of box.value.matchAll(/(\S+)(?:\s+(\d+)(?!\S))?/g)) {
    const phrase = new RegExp(`${patternOf(word)} *0*${Number(number)}(?!\\d)`, "g");
    if (number && items.some((item) => has(wordsOf(item), phrase))) terms.push(phrase);
    else
      for (const part of number ? [word, number] : [word])
        terms.push(new RegExp(patternOf(part), "g"));
  }
  return terms;
}

/** @param {string} words @param {RegExp} term */
const has = (words, term) => words.search(term) >= 0;

/** @param {Text} node @param {RegExp} term */
function mark(node, term) {
  // From the end, so that the earlier matches keep their places.
  for (const match of Array.from(plain(node.data).matchAll(term)).toReversed()) {
    const found = node.splitText(match.index);
    found.splitText(match[0].length);
    const wrapper = document.createElement("mark");
    found.replaceWith(wrapper);
    wrapper.append(found);
  }
}

/** The closed list that hides a text, if any. @param {Node} node */
function closedListAround(node) {
  const summary = node.parentElement?.closest("summary");
  return (summary?.parentElement ?? node).parentElement?.closest("details:not([open])");
}

/** @param {HTMLElement} item @param {RegExp} term */
function showWhy(item, term) {
  const nodes = textNodes(item).filter((node) => has(plain(node.data), term));
  const inHeading = groupsAround(item).some((group) => has(wordsOf(group), term));
  const [first] = nodes;
  if (first && !inHeading && nodes.every(closedListAround)) {
    for (let list = closedListAround(first); list; list = closedListAround(first)) {
      list.setAttribute("open", "");
      list.setAttribute("data-opened-by-filter", "");
    }
  }
  for (const node of nodes) if (!closedListAround(node)) mark(node, term);
}

function clearMarks() {
  for (const list of all("[data-opened-by-filter]")) {
    list.removeAttribute("open");
    list.removeAttribute("data-opened-by-filter");
  }
  for (const marked of all("mark")) {
    const parent = marked.parentElement;
    marked.replaceWith(...Array.from(marked.childNodes));
    parent?.normalize();
  }
}

function applyFilter() {
  clearMarks();
  const items = all("[data-item]");
  const terms = termsFor(items);
  for (const item of items) {
    const places = [item, ...groupsAround(item)];
    item.hidden = !terms.every((term) => places.some((place) => has(wordsOf(place), term)));
  }
  for (const group of all("[data-group]")) {
    group.hidden = terms.length > 0 && !group.querySelector("[data-item]:not([hidden])");
  }

  const shown = items.filter((item) => !item.hidden);
  // A single letter is everywhere, and marking it would only slow the typing down.
  for (const term of /^\s*\p{L}\s*$/u.test(box.value) ? [] : terms) {
    for (const item of shown) showWhy(item, term);
    for (const heading of all("[data-group]:not([hidden]) > :is(h2, h3, .cutoff)")) {
      for (const node of textNodes(heading)) mark(node, term);
    }
  }
  matches.value = terms.length > 0 ? `${shown.length} of ${items.length}` : "";
  matches.dataset.filter = box.value.trim();
}

/** A match is more likely meant at the start of a word, as "Ork" and not "Borka", and outside a list.
 * @param {HTMLElement} found */
function likelihood(found) {
  const startsWord = !/\p{L}$/u.test(found.previousSibling?.textContent ?? "");
  return 2 * Number(startsWord) + Number(!found.closest("details > :not(summary), .users"));
}

function scrollToMatch() {
  const [best] = all("mark").toSorted((a, b) => likelihood(b) - likelihood(a));
  best?.scrollIntoView({ block: "center", inline: "nearest" });
}

/** So that Back brings the box and the rows back together. */
function rememberFilter() {
  if (window === window.top) history.replaceState({ filter: box.value }, "");
}

function restoreFilter() {
  box.value = history.state?.filter ?? "";
  applyFilter();
}

box.addEventListener("input", () => {
  applyFilter();
  scrollToMatch();
  rememberFilter();
});
addEventListener("popstate", restoreFilter);
addEventListener("pageshow", restoreFilter);
