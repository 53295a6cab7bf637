// @ts-check
// Takes the reader's view from the page, and brings it back after an edit, a reload or Back.
/* oxlint-disable no-unused-vars -- The later scripts use these. */

const OPENED_BY_READER = "details[open]:not([data-opened-by-filter])";

/** Where the page had to stop, because it lacks the reader's place for now. @type {number | undefined} */
let strandedAt;

/** Tells a list from the others in a way that an edit seldom changes. @param {HTMLElement} list */
function nameOfList(list) {
  if (list.querySelector(".card")) return homeOf(list);
  const firstLink = list.matches(".more") && list.parentElement?.querySelector("a")?.hash;
  return `${homeOf(list)} ${firstLink || list.firstElementChild?.textContent}`;
}

/** An open card, or else the first row or section that starts on the screen, or else the one that fills it. */
function landmark() {
  const onScreen = all("main :is(section, tbody)[id]").filter((element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && bottom > 0 && top < innerHeight;
  });
  return (
    onScreen.find((row) => row.matches("tbody") && row.querySelector(OPENED_BY_READER)) ??
    onScreen.find((element) => element.getBoundingClientRect().top >= 0) ??
    onScreen.at(-1)
  );
}

function currentView() {
  if (box.value !== view.filter) strandedAt = undefined;
  view.filter = box.value;
  const present = new Set(all("details").map(nameOfList));
  const absent = view.opened.filter((name) => !present.has(name));
  view.opened = [...absent, ...all(OPENED_BY_READER).map(nameOfList)];
  if (scrollY !== strandedAt) {
    strandedAt = undefined;
    view.scroll = { x: scrollX, y: scrollY };
    // At the very top, the reader should see a new finding come.
    const element = scrollY > 0 && landmark();
    if (element)
      view.scroll = { ...view.scroll, id: element.id, top: element.getBoundingClientRect().top };
  }
  return view;
}

/** @param {View} wanted */
function showView(wanted) {
  view = wanted;
  clearMarks();
  applyChoices();
  const opened = new Set(view.opened);
  for (const list of all("details")) list.toggleAttribute("open", opened.has(nameOfList(list)));
  markRevealed(document.getElementById(view.revealed));
  sortTables();
  box.value = view.filter;
  forgetWords();
  applyFilter();
  restoreScroll();
}

/** @param {HTMLElement | null} target */
function markRevealed(target) {
  for (const earlier of all(".revealed")) earlier.classList.remove("revealed");
  target?.classList.add("revealed");
}

function restoreScroll() {
  const { x, y, id = "", top = 0 } = view.scroll;
  const element = document.getElementById(id);
  const isThere = element?.checkVisibility();
  const goal = element && isThere ? scrollY + element.getBoundingClientRect().top - top : y;
  scrollTo(x, goal);
  const hasArrived = (isThere || !id) && Math.abs(scrollY - goal) < 1;
  strandedAt = hasArrived ? undefined : scrollY;
}

/** Calls `keep` after all that the reader does. @param {() => void} keep */
function afterEachStep(keep) {
  for (const step of ["change", "input", "click", "scrollend"]) addEventListener(step, keep);
  // The filter opens many lists at once.
  let timer = 0;
  const keepSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(keep);
  };
  addEventListener("toggle", keepSoon, { capture: true });
}
