// @ts-check
// The filter. An item stays if every term is in it, or in the heading of a group around it.
// A group goes with its last item. Each match is marked, and a closed list opens to show it.
// It uses tables.js and choices.js, which come before it.

const box = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const matches = /** @type {HTMLOutputElement} */ (document.getElementById("matches"));
const bestBar = /** @type {HTMLElement} */ (document.getElementById("best"));

/** As many as fit the bar. */
const BEST_SHOWN = 4;

/** The items that are most likely meant, the best first. @type {HTMLElement[]} */
let bestItems = [];

/** What a search ignores: case, accents and underscores. Each letter keeps its place. @param {string} text */
const plain = (text) =>
  text
    .replace(/[^\0-\x7f]/g, (letter) => letter.normalize("NFD").charAt(0))
    .replaceAll("_", " ")
    .toLowerCase();

/** @param {Element} element @returns {Text[]} */
function textNodes(element) {
  if (element.matches("[data-no-filter], .unchosen")) return [];
  return Array.from(element.childNodes).flatMap((child) => {
    if (child instanceof Text) return [child];
    return child instanceof Element ? textNodes(child) : [];
  });
}

/** @type {WeakMap<HTMLElement, string>} */
let knownWords = new WeakMap();

/** Each number in a row, with the head of its column: "level 60". @param {HTMLElement} item */
function numberCells(item) {
  if (!(item instanceof HTMLTableSectionElement)) return [];
  const heads = item.closest("table")?.tHead?.querySelectorAll('[data-sort="number"]') ?? [];
  return Array.from(heads).flatMap((head) => {
    const cell = head instanceof HTMLTableCellElement && item.rows[0]?.cells[head.cellIndex];
    return cell ? [{ cell, words: plain(`${head.textContent} ${shownText(cell)}`) }] : [];
  });
}

/** An item's text, or a group's name. @param {HTMLElement} element */
function wordsOf(element) {
  let words = knownWords.get(element);
  if (words === undefined) {
    const { item, group } = element.dataset;
    const texts = item === undefined ? [] : textNodes(element).map((node) => node.data);
    const numbers = numberCells(element).map((number) => number.words);
    words = plain([item, group, ...texts, ...numbers].join("\n"));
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
  if (first) return;
  for (const { cell, words } of numberCells(item)) {
    if (has(words, term)) for (const node of textNodes(cell)) mark(node, /.+/g);
  }
}

/** 4 for the whole text, 3 for a whole word, 2 for a word's start, as in "Ork" and not "Borka", 1 for any other.
 * @param {string} text @param {RegExp} term */
function closeness(text, term) {
  const words = plain(text).trim();
  let best = 0;
  for (const { 0: found, index } of words.matchAll(term)) {
    const startsWord = !/\p{L}/u.test(words.charAt(index - 1));
    const endsWord = !/\p{L}/u.test(words.charAt(index + found.length));
    if (found === words) return 4;
    best = Math.max(best, startsWord ? 2 + Number(endsWord) : 1);
  }
  return best;
}

/** The texts of an item's first head, or else its first ones. @param {HTMLElement} item */
function namesOf(item) {
  const names = textNodes(item.querySelector("th") ?? item).map((node) => node.data.trim());
  return names.filter(Boolean).slice(0, 4);
}

/** A match counts most in an item's name or in the heading above it, and then anywhere else.
 * @param {HTMLElement} item @param {RegExp[]} terms */
function scoreOf(item, terms) {
  const names = [groupsAround(item)[0]?.dataset.group ?? "", ...namesOf(item)];
  let score = 0;
  for (const term of terms) {
    const inNames = names.map((name) => closeness(name, term));
    score += 100 * Math.max(...inNames);
    score += inNames.reduce((sum, one) => sum + one) || closeness(wordsOf(item), term);
  }
  return score;
}

/** @param {HTMLElement} item */
const isMinor = (item) => Number(item.hasAttribute("data-minor"));

/** @param {HTMLElement[]} items @param {RegExp[]} terms */
function listBest(items, terms) {
  const scored =
    terms.length > 0 ? items.map((item) => ({ item, score: scoreOf(item, terms) })) : [];
  scored.sort((a, b) => isMinor(a.item) - isMinor(b.item) || b.score - a.score);
  /** @type {Map<string, HTMLElement>} */
  const byLabel = new Map();
  for (const { item } of scored) {
    const label = namesOf(item).slice(0, 2).join(" ");
    if (!byLabel.has(label)) byLabel.set(label, item);
    if (byLabel.size === BEST_SHOWN) break;
  }
  bestItems = Array.from(byLabel.values());
  const buttons = Array.from(byLabel.keys(), (label, index) => {
    const button = document.createElement("button");
    button.textContent = label;
    button.dataset.best = String(index);
    return button;
  });
  bestBar.replaceChildren(...buttons);
  bestBar.hidden = buttons.length === 0;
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
  const items = all("[data-item]:not(.unchosen *)");
  const terms = termsFor(items);
  for (const item of items) {
    const places = [item, ...groupsAround(item)];
    item.hidden = !terms.every((term) => places.some((place) => has(wordsOf(place), term)));
  }
  for (const group of all("[data-group]")) {
    group.hidden =
      terms.length > 0 && !group.querySelector("[data-item]:not([hidden], .unchosen *)");
  }

  for (const link of all('main nav a[href^="#"]')) {
    link.hidden = Boolean(
      document.getElementById(link.getAttribute("href")?.slice(1) ?? "")?.hidden,
    );
  }

  const shown = items.filter((item) => !item.hidden);
  listBest(shown, terms);
  foldLongTables();
  for (const item of bestItems) item.classList.remove("folded");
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

function scrollToMatch() {
  const [best] = bestItems;
  (best?.querySelector("mark") ?? best)?.scrollIntoView({ block: "center", inline: "nearest" });
}

/** So that Back brings the box and the rows back together. */
function rememberFilter() {
  if (window === window.top) history.replaceState({ filter: box.value }, "");
}

function restoreFilter() {
  if (window !== window.top) return;
  box.value = history.state?.filter ?? "";
  applyFilter();
}

document.addEventListener("newchoice", () => {
  knownWords = new WeakMap();
  applyFilter();
});
box.addEventListener("input", () => {
  applyFilter();
  scrollToMatch();
  rememberFilter();
});
addEventListener("popstate", restoreFilter);
addEventListener("pageshow", restoreFilter);
