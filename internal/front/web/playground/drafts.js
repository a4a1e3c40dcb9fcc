// Drafts are kept in the browser, each under a name of its own, so that opening an example or a link never costs one.

const PREFIX = "latch draft ";
const LAST = "latch last";

/**
 * Returns the storage of all tabs or of this one, or nothing if this browser keeps it from the page.
 * @param {"localStorage" | "sessionStorage"} kind
 */
function storage(kind = "localStorage") {
  try {
    return window[kind];
  } catch {
    return undefined;
  }
}

export function draftNames() {
  const keys = Object.keys(storage() ?? {}).filter((key) => key.startsWith(PREFIX));
  return keys.map((key) => key.slice(PREFIX.length)).sort();
}

/** @param {string} name */
export function readDraft(name) {
  return storage()?.getItem(PREFIX + name) ?? undefined;
}

/** Returns the name of the draft that was edited last, in this tab or else in any, if it is still there. */
export function lastDraft() {
  const names = draftNames();
  return [storage("sessionStorage"), storage()].map((place) => place?.getItem(LAST)).find((name) => name && names.includes(name));
}

/**
 * Returns a name like the wanted one, which no draft has.
 * @param {string} wanted
 */
export function freeName(wanted) {
  let name = wanted;
  for (let n = 2; readDraft(name) !== undefined; n++) name = `${wanted}-${n}`;
  return name;
}

/**
 * Keeps a draft, or with an empty text removes it. It reports whether the browser has allowed that.
 * @param {string} name
 * @param {string} text
 */
export function keepDraft(name, text) {
  try {
    if (text.trim() === "") localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, text);
    for (const place of [localStorage, sessionStorage]) place.setItem(LAST, name);
    return true;
  } catch {
    return false;
  }
}
