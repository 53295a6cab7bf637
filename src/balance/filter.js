// @ts-check
// The filter. An item stays if every term is in it, or in the heading of a group around it.
// A group goes with its last item. Each match is marked, and a closed list opens to show it.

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
  if (element.matches("[data-no-filter]")) return [];
  return Array.from(element.childNodes).flatMap((child) => {
    if (child instanceof Text) return [child];
    return child instanceof Element ? textNodes(child) : [];
  });
}

/** @type {WeakMap<HTMLElement, string>} */
let knownWords = new WeakMap();

function forgetWords() {
  knownWords = new WeakMap();
}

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
    const options = group ? all("option[data-names]", element) : [];
    const names = options.map((option) => option.dataset.names);
    words = plain([item, group, ...texts, ...numbers, ...names].join("\n"));
    knownWords.set(element, words);
  }
  return words;
}

/** @param {HTMLElement} element @returns {HTMLElement[]} */
function groupsAround(element) {
  const group = element.parentElement?.closest("[data-group]");
  return group instanceof HTMLElement ? [group, ...groupsAround(group)] : [];
}

/** As Polish and German write it too. */
const NUMBER = /^\d+([.,]\d+)?$/;

/** A number matches only as a whole, so that 2 finds neither 22 nor 2.67. @param {string} word */
function patternOf(word) {
  if (NUMBER.test(word)) {
    const digits = String(Number(word.replace(",", "."))).replace(/[.+]/g, "\\$&");
    return `(?<!\\d\\.?)0*${digits}(?!\\.?\\d)`;
  }
  const escaped = plain(word).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return /_\d+$/.test(word) ? `${escaped}(?!\\d)` : escaped;
}

/** Whether a column of numbers has this word at the end of its head. @param {string} word */
const namesColumn = (word) =>
  all('[data-sort="number"]').some((head) =>
    plain(` ${head.textContent}`).endsWith(plain(` ${word}`)),
  );

/** "level 60" is one term, and so is "tactic 22" if the page has it. @param {HTMLElement[]} items */
function termsFor(items) {
  /** @type {RegExp[]} */
  const terms = [];
  for (const [, word = "", number] of box.value.matchAll(/(\S+)(?:\s+(\d+(?:[.,]\d+)?)(?!\S))?/g)) {
    const parts = (number ? [word, number] : [word]).map(patternOf);
    const phrase = new RegExp(parts.join(" *"), "g");
    const isPhrase =
      !number || namesColumn(word) || items.some((item) => has(wordsOf(item), phrase));
    terms.push(...(isPhrase ? [phrase] : parts.map((part) => new RegExp(part, "g"))));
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
  const texts = textNodes(item.querySelector("th") ?? item);
  return texts.filter((text) => /[\p{L}\d]/u.test(text.data)).slice(0, 4);
}

/** Its first name with the detail beside it, but not with the next name of a list. @param {HTMLElement} item */
function labelOf(item) {
  const [name, next] = namesOf(item);
  const isDetail = next?.parentElement?.closest("small") || !item.querySelector("th");
  return `${name?.data.trim() ?? ""} ${(isDetail && next?.data.trim()) || ""}`.trim();
}

/** A match counts most in an item's name or in the heading above it, and then anywhere else.
 * @param {HTMLElement} item @param {RegExp[]} terms */
function scoreOf(item, terms) {
  const names = [
    groupsAround(item)[0]?.dataset.group ?? "",
    ...namesOf(item).map(({ data }) => data),
  ];
  let score = 0;
  for (const term of terms) {
    const inNames = names.map((name) => closeness(name, term));
    score += 100 * Math.max(...inNames);
    // Of several that are called Wolf, the one with that name in the scripts comes first.
    if (closeness(item.id.replace(/^[a-z]+-/, ""), term) === 4) score += 50;
    score += inNames.reduce((sum, one) => sum + one) || closeness(wordsOf(item), term);
  }
  return score;
}

/** @param {HTMLElement} item */
const isMinor = (item) => Number(item.hasAttribute("data-minor"));

/** The best first. None without a term. @param {HTMLElement[]} items @param {RegExp[]} terms */
function ranked(items, terms) {
  const scored =
    terms.length > 0 ? items.map((item) => ({ item, score: scoreOf(item, terms) })) : [];
  return scored.toSorted((a, b) => isMinor(a.item) - isMinor(b.item) || b.score - a.score);
}

/** @param {HTMLElement[]} items @param {RegExp[]} terms */
function listBest(items, terms) {
  /** @type {Map<string, HTMLElement>} */
  const byLabel = new Map();
  for (const { item, score } of ranked(items, terms)) {
    if (score === 0 && isMinor(item)) break;
    const label = labelOf(item);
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

const showsOnlyMod = () =>
  choices().some((list) => list.name === "whose" && list.selectedIndex > 0);

/** @param {HTMLElement} item @param {RegExp[]} terms @param {boolean} hidesGame */
function passes(item, terms, hidesGame) {
  if (hidesGame && item.hasAttribute("data-games")) return false;
  const places = [item, ...groupsAround(item)];
  return terms.every((term) => places.some((place) => has(wordsOf(place), term)));
}

function applyFilter() {
  clearMarks();
  const items = all("[data-item]");
  const terms = termsFor(items);
  const hidesGame = showsOnlyMod();
  for (const item of items) item.hidden = !passes(item, terms, hidesGame);
  for (const group of all("[data-group]")) {
    const isNarrowed = terms.length > 0 || (hidesGame && group.querySelector("[data-games]"));
    group.hidden = Boolean(isNarrowed) && !group.querySelector("[data-item]:not([hidden])");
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

/** Turns a list, such as that of the guilds, to the option of the best match whose name is typed. */
function chooseByFilter() {
  const terms = termsFor(all("[data-item]"));
  const hidesGame = showsOnlyMod();
  /** @param {HTMLOptionElement} option */
  const isNamed = ({ dataset }) => terms.every((term) => has(plain(dataset.names ?? ""), term));
  for (const list of choices()) {
    const named = Array.from(list.options).filter(isNamed);
    const members = all(`[data-item][data-${list.name}]`).filter(
      (item) =>
        named.some(({ value }) => value === item.dataset[list.name]) &&
        passes(item, terms, hidesGame),
    );
    const wanted = ranked(members, terms)[0]?.item.dataset[list.name];
    if (wanted === undefined || wanted === list.value) continue;
    view.chosen[list.name] = wanted;
    applyChoices();
    sortTables();
    forgetWords();
  }
}

box.addEventListener("input", () => {
  chooseByFilter();
  applyFilter();
  scrollToMatch();
});
