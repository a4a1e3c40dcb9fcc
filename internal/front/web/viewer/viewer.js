// The viewer shows one run of one level, at one row. Start here: replay.js and live.js only feed it.

/** @import { Frame } from "./camera.js" */
/** @import { Chart, File, Level, Run, Sheet, Span } from "./protocol.js" */
import { Board, frameOf } from "./board.js";
import { showExits, showLegend, showResult, showStep } from "./dock.js";
import { bindKeys, byId, element } from "./dom.js";
import { setUpFinder } from "./finder.js";
import { keepFocus } from "./focus.js";
import { markOf, rowsAt, TROUBLES, troublesOf } from "./run.js";
import { Timeline } from "./timeline.js";

/** @typedef {{span: Span, mark: string}} Marked */

/**
 * A script view is the listing, or the playground's editor.
 * @typedef {object} ScriptView
 * @property {(files: File[]) => void} setFiles
 * @property {(marked: Marked[]) => void} setMarks
 * @property {(where: Span[]) => void} setCurrent
 * @property {(file: number, offset: number) => void} onPick
 */

/**
 * A library has the runs among which a person can choose.
 * @typedef {object} Library
 * @property {(index: number) => Promise<Run>} runOf
 * @property {(index: number, row: number) => Promise<void> | void} choose shows one of them in the viewer
 */

export class Viewer {
  /** Is told whenever another row is shown. */
  onRow = () => {};
  board = new Board();
  timeline = new Timeline((row) => this.go(row));
  /** @type {Run} */
  run = { rows: [], result: { outcome: "", isSuccess: false } };
  at = 0;

  #script;
  #library;
  #choice = byId("scenario", HTMLSelectElement);
  /** @type {Level | undefined} */
  #level;
  /** @type {Sheet} */
  #sheet = { shapes: [], trays: [] };
  /** @type {Set<number>} the shapes at the present row */
  #shown = new Set();
  /** @type {Frame} round all shapes of the run, so that the picture holds still */
  #frame = [0, 0, 0, 0];
  /** Says that the board has had another picture, or none yet. */
  #isAside = true;

  /**
   * @param {ScriptView} script
   * @param {Library} library
   */
  constructor(script, library) {
    this.#script = script;
    this.#library = library;
    script.onPick = (file, offset) => this.#goToStatement(file, offset);
    this.#choice.onchange = () => library.choose(this.#choice.selectedIndex, 0);
    setUpFinder(this.board, () => showPane("dock"));
    this.board.onPick = (name) => this.#showExits(name);
    const fold = () => byId("fold").setAttribute("aria-pressed", String(byId("fold").ariaPressed !== "true"));
    byId("fold").onclick = fold;
    const enterDock = () => {
      showPane("dock");
      byId("dock").focus();
    };
    keepFocus();
    bindKeys({ f: fold, s: enterDock });
    byId("view-map").onclick = () => this.go(this.at);
    for (const tab of byId("tabs").querySelectorAll("button")) tab.onclick = () => showPane(tab.value);
  }

  /**
   * Starts on a level, or on another version of it. A run must follow.
   * @param {Level} level
   * @param {Sheet} sheet
   */
  setLevel(level, sheet) {
    this.#isAside ||= level.title !== this.#level?.title || level.game !== this.#level.game;
    this.#level = level;
    this.#sheet = sheet;
    document.body.classList.remove("blank");
    showTitle(level.title, level.game);
    this.#script.setFiles(level.files);
    showLegend(level.legend);
  }

  /** @param {string[]} choices the names of the library's runs */
  setChoices(choices) {
    this.#choice.replaceChildren(...choices.map((name) => element("option", "", name)));
    this.#choice.hidden = choices.length < 2;
  }

  /** The row at which a move is made: the present one, but the last while the reply to a move is being shown. */
  get playRow() {
    return this.timeline.isCatchingUp ? this.run.rows.length - 1 : this.at;
  }

  /**
   * Shows no level, and only the name of the script that is to come.
   * @param {string} title
   */
  clear(title) {
    this.timeline.pause();
    this.#level = undefined;
    this.run = { ...this.run, rows: [] };
    this.board.show([], new Set());
    this.#script.setFiles([]);
    document.body.classList.add("blank");
    showTitle(title, "");
  }

  /** @param {Sheet} more */
  extendSheet(more) {
    for (const shape of more.shapes) this.#sheet.shapes.push(shape);
    for (const tray of more.trays) this.#sheet.trays.push(tray);
  }

  /**
   * @param {number} index among the library's runs
   * @param {Run} run
   * @param {number} row
   */
  setRun(index, run, row) {
    this.timeline.pause();
    this.#choice.selectedIndex = index;
    this.run = run;
    this.at = 0;
    this.#shown = new Set(run.rows[0].toggles);
    const all = new Set(run.rows.flatMap((r) => r.toggles ?? []));
    this.#frame = frameOf([...all].map((id) => this.#sheet.shapes[id]));
    this.#showMarks();
    this.go(row);
  }

  /** Shows the run's marks and result again, once more is known of them. */
  refresh() {
    this.#showMarks();
    this.#showStep();
  }

  /** @param {number} row */
  go(row) {
    const { rows } = this.run;
    if (!rows[row]) return;
    // A row lists the shapes that come or go with it, so it serves in both directions.
    for (let i = Math.min(row, this.at) + 1; i <= Math.max(row, this.at); i++) {
      for (const id of rows[i].toggles ?? []) {
        if (!this.#shown.delete(id)) this.#shown.add(id);
      }
    }
    this.at = row;
    if (this.#isAside) this.#returnToMap();
    this.board.show(this.#sheet.shapes, this.#shown);
    this.board.camera.follow(this.#frame, rows[row].focus);
    this.timeline.setRow(row, rows[row].step);
    this.#script.setCurrent(rows[row].where ?? []);
    this.#showStep();
    this.#showExits("");
    byId("dock").scrollTop = 0;
    byId("said").scrollTop = 0;
    this.onRow();
  }

  /** Says whether the board shows the chart. */
  get showsChart() {
    return byId("view-chart").ariaPressed === "true";
  }

  /**
   * Shows a chart in place of the map, until the next step.
   * @param {Chart} chart
   */
  showChart(chart) {
    const frame = frameOf(chart.shapes);
    this.timeline.pause();
    this.board.show(chart.shapes, new Set(chart.shapes.keys()));
    if (this.showsChart) this.board.camera.follow(frame, [frame[0], 0]);
    else this.board.camera.reset(frame, [frame[0], 0]);
    showLegend(chart.legend);
    this.#setAside(true);
  }

  #returnToMap() {
    this.board.camera.reset(this.#frame, this.run.rows[this.at].focus);
    showLegend(this.#level?.legend ?? []);
    this.#setAside(false);
  }

  /** @param {boolean} isAside */
  #setAside(isAside) {
    this.#isAside = isAside;
    byId("view-map").ariaPressed = String(!isAside);
    byId("view-chart").ariaPressed = String(isAside);
  }

  #showStep() {
    showStep(this.run, this.at, this.#sheet.trays, (row) => this.timeline.jump(row));
  }

  /**
   * Lists the exits of the place that has just been found, or else of that where the player is.
   * @param {string} found
   */
  #showExits(found) {
    const shapes = this.board.shapes();
    /** @type {(place: string) => string[]} */
    const exitsOf = (place) => shapes.filter(({ exitOf }) => exitOf?.split("\n").includes(place)).map(({ tip = "" }) => tip);
    const isFound = exitsOf(found).length > 0;
    const place = isFound ? found : (this.run.rows[this.at]?.place ?? "");
    showExits(place, exitsOf(place).sort());
    if (isFound) byId("exits").scrollIntoView({ block: "nearest" });
  }

  #showMarks() {
    const { run } = this;
    this.timeline.setRun(run);
    showResult(run.result, run.rows[run.rows.length - 1].step);
    /** @type {Map<string, Marked>} the most serious mark of each statement */
    const marked = new Map();
    for (const row of troublesOf(run)) {
      const mark = markOf(run, row);
      for (const span of run.rows[row].where ?? []) {
        const key = `${span.file} ${span.from}`;
        if (TROUBLES.indexOf(mark) > TROUBLES.indexOf(marked.get(key)?.mark ?? "")) marked.set(key, { span, mark });
      }
    }
    this.#script.setMarks([...marked.values()]);
  }

  /**
   * Goes to the next row that a statement has made: in this run, or else in the first scenario that has one.
   * @param {number} file
   * @param {number} offset
   */
  async #goToStatement(file, offset) {
    const here = rowsAt(this.run, file, offset);
    if (here.length > 0) {
      this.timeline.jump(here.includes(this.at) ? (here.find((row) => row > this.at) ?? here[0]) : here[0]);
      return;
    }
    for (const index of this.#level?.scenarios.keys() ?? []) {
      const [row] = rowsAt(await this.#library.runOf(index), file, offset);
      if (row !== undefined) return this.#library.choose(index, row);
    }
  }
}

/**
 * @param {string} title
 * @param {string} game
 */
function showTitle(title, game) {
  document.title = `${title} · Latch`;
  byId("title").textContent = title;
  byId("game").textContent = game;
}

/**
 * Brings one of the panes to the front, on a screen that has room for only one.
 * @param {string} name
 */
export function showPane(name) {
  document.querySelector("main")?.setAttribute("data-pane", name);
  for (const tab of byId("tabs").querySelectorAll("button")) tab.ariaPressed = String(tab.value === name);
}
