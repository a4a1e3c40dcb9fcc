// The timeline at the foot of the page: its buttons, its marks, and the keys that do the same.

/** @import { Run } from "./protocol.js" */
import { bindKeys, button, byId, clamp } from "./dom.js";
import { markOf, TROUBLES, troublesOf } from "./run.js";

/** Of marks that lie closer than so many pixels, the most serious is shown. */
const MARK_WIDTH = 16;

export class Timeline {
  /** Says that it is playing the rest of what a move has led to. */
  isCatchingUp = false;

  #scrub = byId("scrub", HTMLInputElement);
  #go;
  #at = 0;
  #last = 0;
  #lastStep = 0;
  /** @type {number[]} */
  #troubles = [];
  #timer = 0;
  /** @type {Run | undefined} */
  #run;

  /** @param {(row: number) => void} go */
  constructor(go) {
    this.#go = go;
    /** @type {(rows: number) => () => void} */
    const by = (rows) => () => this.jump(this.#at + rows);
    const playOrPause = () => (this.#timer ? this.pause() : this.play());
    const nextTrouble = () => this.jump(this.#troubles.find((row) => row > this.#at) ?? this.#troubles[0] ?? this.#at);
    bindKeys({
      ArrowLeft: by(-1),
      ArrowRight: by(1),
      PageUp: by(-10),
      PageDown: by(10),
      Home: by(-Infinity),
      End: by(Infinity),
      " ": playOrPause,
      n: nextTrouble,
    });
    byId("first").onclick = by(-Infinity);
    byId("back").onclick = by(-1);
    byId("forward").onclick = by(1);
    byId("play").onclick = playOrPause;
    byId("trouble").onclick = nextTrouble;
    this.#scrub.oninput = () => this.jump(this.#scrub.valueAsNumber);
    new ResizeObserver(() => this.#run && this.#showMarks(this.#run)).observe(byId("track"));
  }

  /** @param {Run} run */
  setRun(run) {
    this.#last = run.rows.length - 1;
    this.#lastStep = run.rows[this.#last].step;
    this.#scrub.max = String(this.#last);
    this.#troubles = troublesOf(run);
    byId("trouble", HTMLButtonElement).disabled = this.#troubles.length === 0;
    byId("play", HTMLButtonElement).disabled = this.#last === 0;
    this.#run = run;
    this.#showMarks(run);
  }

  /** @param {Run} run */
  #showMarks(run) {
    const apart = (MARK_WIDTH * this.#last) / Math.max(1, byId("track").clientWidth - MARK_WIDTH);
    /** @type {(row: number) => number} */
    const weightOf = (row) => TROUBLES.indexOf(markOf(run, row));
    /** @type {number[]} */
    const shown = [];
    for (const row of this.#troubles.toSorted((a, b) => weightOf(b) - weightOf(a))) {
      if (shown.every((other) => Math.abs(other - row) >= apart)) shown.push(row);
    }
    shown.sort((a, b) => a - b);
    const marks = shown.map((row) => {
      const mark = button(markOf(run, row), () => this.jump(row));
      mark.title = `Step ${run.rows[row].step}, ${markOf(run, row)}: ${run.rows[row].title}`;
      mark.tabIndex = -1; // "Next mark" reaches them all
      mark.style.left = `${(100 * row) / this.#last}%`;
      return mark;
    });
    byId("marks").replaceChildren(...marks);
  }

  /**
   * @param {number} row
   * @param {number} step
   */
  setRow(row, step) {
    this.#at = row;
    this.#scrub.value = String(row);
    this.#scrub.style.setProperty("--played", `${(100 * row) / Math.max(1, this.#last)}%`);
    byId("count").textContent = `${step.toLocaleString("en")} / ${this.#lastStep.toLocaleString("en")}`;
    // They are not really disabled, since a button that has the focus would then swallow the keys.
    byId("first").ariaDisabled = String(row === 0);
    byId("back").ariaDisabled = String(row === 0);
    byId("forward").ariaDisabled = String(row === this.#last);
  }

  /** @param {number} row */
  jump(row) {
    this.pause();
    this.#go(clamp(row, 0, this.#last));
  }

  /** Plays to the end, from the start if it is there. It goes faster where that would take longer than so many milliseconds. */
  play(within = 40_000) {
    this.pause();
    if (this.#at === this.#last) this.#go(0);
    const each = Math.min(700, within / Math.max(1, this.#last - this.#at));
    const interval = Math.max(40, each);
    const stride = Math.round(interval / each);
    const advance = () => {
      this.#go(Math.min(this.#last, this.#at + stride));
      if (this.#at === this.#last) this.pause();
    };
    this.#timer = setInterval(advance, interval);
    this.#showIcon("pause");
  }

  /** Plays to the end, briskly. */
  catchUp() {
    this.play(Math.min(3000, 350 * (this.#last - this.#at + 1)));
    this.isCatchingUp = true;
  }

  pause() {
    this.isCatchingUp = false;
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#showIcon("play");
  }

  /** @param {string} name */
  #showIcon(name) {
    byId("play").querySelector("use")?.setAttribute("href", `#icon-${name}`);
  }
}
