// A live page: a level that is played while it is edited. It keeps the play, and asks Go all else, through a backend.

/** @import { Level, Mistake, Play, Reply, Request, Run } from "./protocol.js" */
/** @import { ScriptView } from "./viewer.js" */
import { Controls } from "./controls.js";
import { button, byId, copy, download, element, messageOf, openDialog, sentence, toast } from "./dom.js";
import { showChange, showMistakes, showNotice } from "./notices.js";
import { Proofs } from "./proofs.js";
import { firstDifference, placeOf, rowOf } from "./run.js";
import { showPane, Viewer } from "./viewer.js";

/**
 * A backend carries requests to Go, and calls back with each reply until one is done.
 * A request for a proof cancels any earlier one of its kind, and opening the script cancels them all.
 * @typedef {object} Backend
 * @property {(request: Omit<Request, "id">, onReply: (reply: Reply) => void) => void} ask
 */

/** @type {Play} */
const BLANK = { scenario: "", parts: [] };

/** @type {(name: string) => Play} */
const scenarioPlay = (name) => ({ scenario: name, parts: [{}] });

export class Live {
  /** Is told of the script's errors and warnings, each time that it has been opened.
   * @type {(mistakes: Mistake[]) => void} */
  onMistakes = () => {};
  viewer;
  proofs;
  /** @type {Play} what the viewer shows. No scenario has this name, so Go gives the first. */
  play = scenarioPlay("\n");

  #backend;
  #isFoggy;
  #controls;
  /** @type {Level | undefined} */
  #level;
  /** @type {Play} what the person has played, which is kept while they look at a scenario */
  #own = BLANK;
  /** @type {Map<string, Run>} the scenarios of this version that have been recorded */
  #recorded = new Map();
  /** Work for the desk goes through this queue, since each piece builds on what the one before has left. */
  #queue = Promise.resolve();
  #isLookDue = false;
  /** Counts the changes to the script. */
  #version = 0;

  /**
   * @param {Backend} backend
   * @param {ScriptView} script
   * @param {{isFoggy?: boolean, mend?: import("./proofs.js").Mender}} options
   */
  constructor(backend, script, { isFoggy = false, mend } = {}) {
    this.#backend = backend;
    this.#isFoggy = isFoggy;
    this.viewer = new Viewer(script, {
      runOf: (index) => this.#inTurn(() => this.#scenarioRun(index)),
      choose: (index, row) => this.#attempt(() => this.#choose(index, row)),
    });
    this.viewer.onRow = () => this.#lookSoon();
    this.proofs = new Proofs(backend, this.viewer, (commands) => this.#playFromStart(commands), mend);
    this.#controls = new Controls(this.viewer.board, {
      play: (text) => this.#inTurn(() => this.#try(text)),
      complete: (text) => this.#inTurn(async () => (await this.#askHere("complete", text)).completions ?? []),
      settled: () => this.#queue,
    });
    const save = button("", () => this.#attempt(() => this.#export()), "Save play");
    save.id = "save";
    save.title = "Copy or download the steps up to here as a scenario";
    byId("tools").append(save);
  }

  /** Takes away every verdict, since the script has changed. There is none until its latest version has been opened. */
  outdate() {
    this.#version++;
    this.proofs.clear();
    document.body.classList.add("outdated");
  }

  /**
   * Opens the script's latest version, and keeps the place.
   * @param {{play?: Play, row?: number}} [start] another place to take
   */
  open(start = {}) {
    this.outdate();
    const version = this.#version;
    return this.#attempt(async () => {
      const reply = await this.#ask({ kind: "open", play: start.play ?? this.play, at: 0, fog: this.#isFoggy });
      const { level, sheet, run, play, mistakes = [], error } = reply;
      this.onMistakes(mistakes);
      showMistakes(mistakes, error, this.#level !== undefined);
      if (!level || !sheet || !run || !play) return;
      const { run: before, at } = this.viewer;
      const isEdit = this.#level !== undefined && !start.play && play.scenario === this.play.scenario;
      let row = Math.min(start.row ?? 0, run.rows.length - 1);
      if (isEdit) row = at > 0 && at === before.rows.length - 1 ? run.rows.length - 1 : rowOf(run, placeOf(before, at));
      if (start.play) this.#own = BLANK;

      const { showsChart } = this.viewer;
      this.#level = level;
      this.#recorded.clear();
      if (version === this.#version) {
        document.body.classList.remove("outdated");
        this.proofs.setLevel(level, mistakes, showsChart && isEdit); // first, so that Go proves while the page draws
      }
      this.viewer.setLevel(level, sheet, [...level.scenarios, "your play"]);
      this.#controls.setLevel(level);
      this.#show(play, run, row);
      showChange(isEdit ? firstDifference(before, run) : undefined, run, (to) => this.viewer.timeline.jump(to));
    });
  }

  /**
   * Opens a script that has nothing to do with the last. Nothing of that stays, even if this one cannot be played.
   * @param {string} title
   */
  openAfresh(title) {
    this.#attempt(async () => {
      this.#level = undefined;
      this.#own = BLANK;
      this.play = this.#isFoggy ? BLANK : scenarioPlay("\n");
      this.viewer.clear(title);
    });
    return this.open();
  }

  /**
   * @param {Play} play
   * @param {Run} run
   * @param {number} row
   */
  #show(play, run, row) {
    const scenarios = this.#level?.scenarios ?? [];
    const isScenario = play.parts.length === 1 && !play.parts[0].text && !play.parts[0].most;
    this.play = play;
    if (isScenario) this.#recorded.set(play.scenario, run);
    else this.#own = play;
    showChange(undefined, run, () => {});
    this.viewer.setRun(isScenario ? scenarios.indexOf(play.scenario) : scenarios.length, run, row);
    this.proofs.check(play, run, isScenario);
  }

  /** @param {number} index */
  async #scenarioRun(index) {
    const name = this.#level?.scenarios[index] ?? "";
    const run = this.#recorded.get(name) ?? (await this.#record(scenarioPlay(name)));
    this.#recorded.set(name, run);
    return run;
  }

  /**
   * @param {number} index
   * @param {number} row
   */
  async #choose(index, row) {
    const name = this.#level?.scenarios[index];
    if (name !== undefined) return this.#show(scenarioPlay(name), await this.#scenarioRun(index), row);
    const play = this.#own.scenario === "" || this.#level?.scenarios.includes(this.#own.scenario) ? this.#own : BLANK;
    const run = await this.#record(play);
    this.#show(play, run, run.rows.length - 1);
  }

  /** @param {Play} play */
  async #record(play) {
    const { run, error } = await this.#ask({ kind: "record", play, at: 0 });
    if (!run) throw new Error(error);
    return run;
  }

  /** @param {string[]} commands */
  #playFromStart(commands) {
    return this.#attempt(async () => {
      const play = { scenario: "", parts: commands.map((text) => ({ text })) };
      const run = await this.#record(play);
      this.#show(play, run, 0);
      this.viewer.timeline.play(2000);
      showPane("dock");
    });
  }

  /**
   * Branches off at the present row. It fails with the reason if the text is no command.
   * @param {string} text
   */
  async #try(text) {
    this.viewer.timeline.pause();
    const { run: before, at } = this.viewer;
    const isLast = at === before.rows.length - 1 && !before.result.note;
    const request = { play: this.play, at: isLast ? at + 1 : at, text, computer: this.#controls.computer() };
    const { play, run, error } = await this.#ask({ kind: "try", ...request });
    if (error) throw new Error(error);
    if (!play || !run) return;
    const { diagnosis } = before.result;
    if (diagnosis && !diagnosis.isUnknown && diagnosis.row <= at) run.result.diagnosis = diagnosis;
    const added = run.rows.length;
    run.rows = before.rows.slice(0, at + 1).concat(run.rows);
    this.#show(play, run, at + 1);
    if (added > 1) this.viewer.timeline.play(Math.min(3000, 350 * added));
  }

  /** Asks what can be done at the present row, and whether a win is left. While the desk is busy, only the latest row counts. */
  #lookSoon() {
    this.#controls.setMoves(undefined);
    this.proofs.awaitVerdict();
    if (this.#isLookDue) return;
    this.#isLookDue = true;
    this.#attempt(async () => {
      this.#isLookDue = false;
      if (!this.#level) return;
      this.proofs.judge(this.play);
      const { moves = [] } = await this.#askHere("look");
      if (!this.#isLookDue) this.#controls.setMoves(moves);
    });
  }

  async #export() {
    const { text = "" } = await this.#askHere("export");
    const name = `${this.#level?.title.replace(/\.latch$/i, "")}-played.latch`;
    const copyButton = button("primary", () => copy(text, "the scenario"), "Copy");
    const downloadButton = button("", () => download(text, name), "Download");
    const advice = element("p", "", "Paste this at the end of the script, and latch test will play it.");
    openDialog("The steps up to here", advice, element("pre", "", text), element("div", "actions", copyButton, downloadButton));
  }

  /**
   * @param {Request["kind"]} kind
   * @param {string} [text]
   */
  async #askHere(kind, text) {
    const reply = await this.#ask({ kind, play: this.play, at: this.viewer.at, text });
    if (reply.error) throw new Error(reply.error);
    return reply;
  }

  /**
   * Asks the desk, which gives one reply.
   * @param {Omit<Request, "id">} request
   * @returns {Promise<Reply>}
   */
  async #ask(request) {
    /** @type {Reply} */
    const reply = await new Promise((resolve) => this.#backend.ask(request, resolve));
    if (reply.sheet && !reply.level) this.viewer.extendSheet(reply.sheet);
    return reply;
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const result = this.#queue.then(work);
    this.#queue = result.then(
      () => {},
      () => {}, // the caller has the error
    );
    return result;
  }

  /**
   * Does some work in its turn, and says so if that fails.
   * @param {() => Promise<void>} work
   */
  #attempt(work) {
    return this.#inTurn(work).catch((error) => (this.#level ? toast : showNotice)(sentence(messageOf(error))));
  }
}
