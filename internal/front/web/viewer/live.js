// A live page: a level that is played while it is edited. It keeps the play, and asks Go all else, through a backend.

/** @import { Level, Mistake, Play, Reply, Request, Run } from "./protocol.js" */
/** @import { Slot } from "./place.js" */
/** @import { ScriptView } from "./viewer.js" */
import { Controls } from "./controls.js";
import { button, byId, copy, download, element, messageOf, openDialog, sentence, toast } from "./dom.js";
import { showChange, showMistakes, showNotice } from "./notices.js";
import { keepPlace, keptPlace } from "./place.js";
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
const BLANK = { scenario: "" };
/** @type {Play} No scenario has this name, so Go gives the first. */
const FIRST = { scenario: "\n" };

/** The names of the plays that are listed after the scenarios. */
const OWN = "your play";
const EARLIER = "your earlier play";
const TRAP = "the trap";
const START = "the start";

/** @type {(play: Play) => boolean} */
const isScenario = ({ scenario, commands }) => scenario !== "" && !commands;

export class Live {
  /** Is told of the script's errors and warnings, each time that it has been opened.
   * @type {(mistakes: Mistake[]) => void} */
  onMistakes = () => {};
  viewer;
  proofs;
  /** @type {Play} what the viewer shows */
  play = FIRST;

  #backend;
  #isFoggy;
  #slot;
  #controls;
  /** @type {Level | undefined} */
  #level;
  /** @type {Map<string, Play>} the plays that are no scenario, which are kept while another is in view */
  #plays = new Map([[OWN, BLANK]]);
  /** The name of the one in view, or "" for a scenario. */
  #label = "";
  /** The row to show when a level can first be played. */
  #firstRow = 0;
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
   * @param {{slot: Slot, isFoggy?: boolean, mend?: import("./proofs.js").Mender}} options
   */
  constructor(backend, script, { slot, isFoggy = false, mend }) {
    this.#slot = slot;
    this.#backend = backend;
    this.#isFoggy = isFoggy;
    this.viewer = new Viewer(script, {
      runOf: (index) => this.#inTurn(() => this.#scenarioRun(index)),
      choose: (index, row) => this.#attempt(() => this.#choose(index, row)),
    });
    this.viewer.onRow = () => this.#lookSoon();
    this.proofs = new Proofs(backend, this.viewer, (commands) => this.#playTrap(commands), mend);
    this.#controls = new Controls(this.viewer.board, {
      play: (text) => this.#inTurn(() => this.#try(text)),
      complete: (text) => this.#inTurn(async () => (await this.#askHere("complete", text)).completions ?? []),
      settled: () => this.#queue,
    });
    const save = button("", () => this.#attempt(() => this.#export()), "Save play");
    save.id = "save";
    save.title = "Copy or download the steps up to here as a scenario";
    byId("tools").append(save);
    addEventListener("pagehide", () => this.#keepPlace());
  }

  /** Says whether the script's latest version has been opened, and could be played. */
  get isCurrent() {
    return this.#level !== undefined && !document.body.classList.contains("outdated");
  }

  /** Takes away every verdict, since the script has changed. There is none until its latest version has been opened. */
  outdate() {
    this.#version++;
    this.proofs.clear();
    document.body.classList.add("outdated");
  }

  /** Opens the script's latest version, and keeps the place. */
  open() {
    this.outdate();
    const version = this.#version;
    return this.#attempt(async () => {
      if (version !== this.#version) return; // a later version waits behind this one
      const hasNothingToShow = this.#level?.scenarios.length === 0 && !this.play.commands;
      const reply = await this.#ask({ kind: "open", play: hasNothingToShow ? FIRST : this.play, at: 0, fog: this.#isFoggy });
      const { level, sheet, run, play, mistakes = [], error } = reply;
      this.onMistakes(mistakes);
      showMistakes(mistakes, error, this.#level !== undefined);
      if (!level || !sheet || !run || !play) return;
      const { run: before, at } = this.viewer;
      const last = run.rows.length - 1;
      const isEdit = this.#level !== undefined && (!isScenario(play) || play.scenario === this.play.scenario);
      let row = this.#level ? 0 : Math.min(this.#firstRow, last);
      if (isEdit) row = at > 0 && at === before.rows.length - 1 ? last : rowOf(run, placeOf(before, at));
      else if (hasNothingToShow) row = last;

      const { showsChart } = this.viewer;
      this.#level = level;
      this.#recorded.clear();
      if (version === this.#version) {
        document.body.classList.remove("outdated");
        this.proofs.setLevel(level, mistakes, showsChart && isEdit); // first, so that Go proves while the page draws
      }
      this.viewer.setLevel(level, sheet);
      this.#controls.setLevel(level);
      this.#show(play, this.#label || (this.#plays.get(OWN)?.commands ? START : OWN), run, row);
      showChange(isEdit ? firstDifference(before, run) : undefined, run, (to) => this.viewer.timeline.jump(to));
    });
  }

  /**
   * Opens a script that has nothing to do with the last. Nothing of that stays, even if this one cannot be played.
   * If this tab has had the script before, it goes back to that place.
   * @param {string} title
   */
  openAfresh(title) {
    this.#attempt(async () => {
      const place = keptPlace(this.#slot);
      this.#level = undefined;
      this.#plays = new Map(place?.plays ?? [[OWN, BLANK]]);
      this.play = place?.play ?? FIRST;
      this.#label = place?.label ?? "";
      this.#firstRow = place?.row ?? 0;
      this.#controls.computer = place?.computer ?? [];
      this.viewer.clear(title);
    });
    return this.open();
  }

  #keepPlace() {
    if (!this.#level) return; // the place that was kept has not been taken up yet
    const { play, viewer } = this;
    keepPlace(this.#slot, { play, label: this.#label, plays: [...this.#plays], row: viewer.playRow, computer: this.#controls.computer });
  }

  /**
   * @param {Play} play
   * @param {string} label under which it is listed, unless it is a scenario
   * @param {Run} run
   * @param {number} row
   */
  #show(play, label, run, row) {
    const scenarios = this.#level?.scenarios ?? [];
    this.play = play;
    this.#label = isScenario(play) ? "" : label;
    if (this.#label) this.#plays.set(label, play);
    else this.#recorded.set(play.scenario, run);
    showChange(undefined, run, () => {});
    const labels = [...this.#plays.keys()];
    this.viewer.setChoices([...scenarios, ...labels]);
    this.viewer.setRun(this.#label ? scenarios.length + labels.indexOf(label) : scenarios.indexOf(play.scenario), run, row);
    this.proofs.check(play, run, isScenario(play));
    this.#keepPlace();
  }

  /** @param {number} index */
  async #scenarioRun(index) {
    const name = this.#level?.scenarios[index] ?? "";
    const run = this.#recorded.get(name) ?? (await this.#record({ scenario: name })).run;
    this.#recorded.set(name, run);
    return run;
  }

  /**
   * @param {number} index
   * @param {number} row
   */
  async #choose(index, row) {
    const scenarios = this.#level?.scenarios ?? [];
    if (index < scenarios.length) return this.#show({ scenario: scenarios[index] }, "", await this.#scenarioRun(index), row);
    const [label, kept] = [...this.#plays][index - scenarios.length];
    const { play, run } = await this.#record(kept);
    this.#show(play, label, run, run.rows.length - 1);
  }

  /** @param {Play} wanted */
  async #record(wanted) {
    const { play, run, error } = await this.#ask({ kind: "record", play: wanted, at: 0 });
    if (!play || !run) throw new Error(error);
    return { play, run };
  }

  /** @param {string[]} commands */
  #playTrap(commands) {
    return this.#attempt(async () => {
      const { play, run } = await this.#record({ scenario: "", commands });
      this.#show(play, TRAP, run, 0);
      this.viewer.timeline.play(2000);
      showPane("dock");
    });
  }

  /**
   * Branches off at the present row. It fails with the reason if the text is no command, and returns the answer if it is a question.
   * @param {string} text
   */
  async #try(text) {
    const { run: before, playRow: at, timeline } = this.viewer;
    if (timeline.isCatchingUp) timeline.jump(at);
    timeline.pause();
    const isLast = at === before.rows.length - 1 && !before.result.note;
    const request = { play: this.play, at: isLast ? at + 1 : at, text, computer: this.#controls.computer };
    const { play, run, kept = 0, row = 0, text: answer, error } = await this.#ask({ kind: "try", ...request });
    if (error) throw new Error(error);
    if (!play || !run) return answer;
    const { diagnosis } = before.result;
    if (diagnosis && !diagnosis.isUnknown && diagnosis.row < kept) run.result.diagnosis = diagnosis;
    run.rows = before.rows.slice(0, kept).concat(run.rows);
    const own = this.#plays.get(OWN);
    if (this.#label !== OWN && own?.commands) this.#plays.set(EARLIER, own);
    this.#plays.delete(START);
    this.#show(play, OWN, run, row);
    if (row < run.rows.length - 1) timeline.catchUp();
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
    // With no answer from Go, the commands are still here.
    const { text = "" } = await this.#askHere("export").catch((error) => {
      const { opening = "", commands } = this.play.commands ? this.play : (this.#plays.get(OWN) ?? BLANK);
      if (!commands) throw error;
      return { text: `scenario ${`played ${opening}`.trim()} {\n${commands.map((command) => `  ${command}\n`).join("")}}\n` };
    });
    const name = `${byId("title").textContent.replace(/\.latch$/i, "")}-played.latch`;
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
    const reply = await this.#ask({ kind, play: this.play, at: this.viewer.playRow, text });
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
