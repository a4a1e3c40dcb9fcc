// Questions about a run's rows.

/** @import { Mark, Run } from "./protocol.js" */

/**
 * Returns a row's mark, or "fatal" for the step after which no win is left.
 * @param {Run} run
 * @param {number} row
 * @returns {Mark | "fatal"}
 */
export function markOf(run, row) {
  return row > 0 && run.result.diagnosis?.row === row ? "fatal" : run.rows[row].mark;
}

/** The marks that the timeline shows, the most serious last. */
export const TROUBLES = ["skipped", "refused", "failed", "fatal"];

/**
 * Returns the rows that have such a mark.
 * @param {Run} run
 */
export function troublesOf(run) {
  return [...run.rows.keys()].filter((row) => TROUBLES.includes(markOf(run, row)));
}

/**
 * Returns the rows that a statement has made, itself or through a macro.
 * @param {Run} run
 * @param {number} file
 * @param {number} offset
 */
export function rowsAt(run, file, offset) {
  return [...run.rows.keys()].filter((row) => run.rows[row].where?.some((s) => s.file === file && s.from <= offset && offset < s.to));
}

/**
 * A place is a row, told so that it means the same after an edit: a step as the transcript counts,
 * and how many beats and expectations after its first.
 * @typedef {{step: number, after: number}} Place
 */

/**
 * @param {Run} run
 * @param {number} row
 * @returns {Place}
 */
export function placeOf(run, row) {
  const { step } = run.rows[row];
  return { step, after: row - run.rows.findIndex((r) => r.step === step) };
}

/**
 * Returns the row at a place, or the nearest that the run has.
 * @param {Run} run
 * @param {Place} place
 */
export function rowOf(run, { step, after }) {
  const first = run.rows.findIndex((r) => r.step >= step);
  if (first < 0) return run.rows.length - 1;
  const last = run.rows.findLastIndex((r) => r.step === run.rows[first].step);
  return Math.min(first + after, last);
}

/**
 * Returns an address's fragment: #12 for step 12, #2.12 for that of the second scenario, and #12+3 for three rows later.
 * @param {number} scenario
 * @param {Place} place
 */
export function formatAddress(scenario, { step, after }) {
  return `#${scenario > 0 ? `${scenario + 1}.` : ""}${step}${after > 0 ? `+${after}` : ""}`;
}

/**
 * Returns undefined for a fragment that is no address.
 * @param {string} fragment
 */
export function parseAddress(fragment) {
  const [whole, scenario = 1, step, after = 0] = fragment.match(/^#(?:(\d+)\.)?(\d+)(?:\+(\d+))?$/) ?? [];
  if (!whole) return undefined;
  return { scenario: Number(scenario) - 1, place: { step: Number(step), after: Number(after) } };
}

/**
 * Returns the first command that goes differently in another version of a run, or undefined.
 * @param {Run} before
 * @param {Run} after
 */
export function firstDifference(before, after) {
  /** @type {(run: Run) => number[]} */
  const commandsOf = (run) => [...run.rows.keys()].filter((row) => ["done", "refused", "skipped"].includes(run.rows[row].mark));
  /** @type {(run: Run, row: number) => string} */
  const storyOf = (run, row) => JSON.stringify([run.rows[row].title, run.rows[row].mark, run.rows[row].said]);
  const now = commandsOf(after);
  for (const [i, was] of commandsOf(before).entries()) {
    if (i === now.length) return { was: before.rows[was], row: undefined };
    if (storyOf(before, was) !== storyOf(after, now[i])) return { was: before.rows[was], row: now[i] };
  }
  return undefined;
}
