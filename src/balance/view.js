// @ts-check
// What the reader has asked for. It comes first, and the other scripts add to it.
// It goes by names, and outlasts a page that lacks some of them, as one does while a word is half typed.
/* oxlint-disable no-unused-vars -- The later scripts use these. */

/**
 * @typedef {object} View
 * @property {string} filter
 * @property {Record<string, string>} chosen The value of each list that he has changed.
 * @property {Record<string, { head: string, direction: string }>} sorted By the table's section.
 * @property {string[]} unfolded The sections whose tables show all rows.
 * @property {string[]} opened
 * @property {string} revealed The element that a link has led to.
 * @property {{ x: number, y: number, id?: string, top?: number }} scroll With an element on the screen, and how far down it stands.
 */

/** @type {View} */
let view = {
  filter: "",
  chosen: {},
  sorted: {},
  unfolded: [],
  opened: [],
  revealed: "",
  scroll: { x: 0, y: 0 },
};

/** @param {string} selector @param {ParentNode} root @returns {HTMLElement[]} */
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));

/** The id of the section or the row around an element. @param {Element} element */
const homeOf = (element) => element.closest("[id]")?.id ?? "";
