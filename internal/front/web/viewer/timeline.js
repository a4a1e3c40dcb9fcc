// The timeline at the foot of the page: its buttons, its marks, and the keys that do the same.

/** @import { Run } from "./protocol.js" */
import { bindKeys, button, byId, clamp } from "./dom.js";
import { markOf, TROUBLES, troublesOf } from "./run.js";

/** Marks that lie closer than one part in so many are shown as one. */
const SLOTS = 120;

export class Timeline {
  #scrub = byId("scrub", HTMLInputElement);
  #go;
  #at = 0;
  #last = 0;
  #lastStep = 0;
  /** @type {number[]} */
  #troubles = [];
  #timer = 0;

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
  }

  /** @param {Run} run */
  setRun(run) {
    this.#last = run.rows.length - 1;
    this.#lastStep = run.rows[this.#last].step;
    this.#scrub.max = String(this.#last);
    this.#troubles = troublesOf(run);
    byId("trouble", HTMLButtonElement).disabled = this.#troubles.length === 0;
    byId("play", HTMLButtonElement).disabled = this.#last === 0;

    /** @type {Map<number, number>} */
    const slots = new Map();
    /** @type {(row: number) => number} */
    const weightOf = (row) => TROUBLES.indexOf(markOf(run, row));
    for (const row of this.#troubles) {
      const slot = Math.round((SLOTS * row) / this.#last);
      const rival = slots.get(slot);
      if (rival === undefined || weightOf(row) > weightOf(rival)) slots.set(slot, row);
    }
    const marks = [...slots.values()].map((row) => {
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

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#showIcon("play");
  }

  /** @param {string} name */
  #showIcon(name) {
    byId("play").querySelector("use")?.setAttribute("href", `#icon-${name}`);
  }
}
