// A live page's place outlives a reload. It is kept for this tab alone.

/** @import { Play } from "./protocol.js" */

/**
 * @typedef {object} Place
 * @property {Play} play the one in view
 * @property {string} label its name, if it is no scenario
 * @property {[string, Play][]} plays all that are no scenario, by their names
 * @property {number} row
 * @property {string[]} computer
 */

/**
 * A slot holds one place. It gives that back only to the level for which it was kept.
 * @typedef {{key: string, level: () => string}} Slot
 */

/**
 * @param {Slot} slot
 * @param {Place} place
 */
export function keepPlace({ key, level }, place) {
  try {
    sessionStorage.setItem(`latch place ${key}`, JSON.stringify({ level: level(), place }));
  } catch {
    // This browser keeps its storage from the page, which works without.
  }
}

/**
 * @param {Slot} slot
 * @returns {Place | undefined}
 */
export function keptPlace({ key, level }) {
  try {
    const kept = JSON.parse(sessionStorage.getItem(`latch place ${key}`) ?? "{}");
    return kept.level === level() ? kept.place : undefined;
  } catch {
    return undefined;
  }
}
