// What the solver says of a live level: whether a win is left, the traps and their repairs, what a win needs, and the chart.
// Each arrives when it is proved. An answer to a question that is no longer the latest of its kind is dropped.

/** @import { Backend } from "./live.js" */
/** @import { Chart, Fix, Items, Judgement, Kind, Level, Mistake, Play, Repairs, Reply, Run, Safety } from "./protocol.js" */
/** @import { Viewer } from "./viewer.js" */
import { button, byId, copy, count, element, reasonList, sentence, withCode } from "./dom.js";
import { mistakeOf } from "./notices.js";

/** @typedef {(fix: Fix) => void} Mender makes a change to the script */

/** @type {Play} */
const NO_PLAY = { scenario: "" };

export class Proofs {
  #backend;
  #viewer;
  #playFromStart;
  #mend;
  #hasSolver = false;
  #isStory = false;
  /** @type {Map<Kind, symbol>} the latest question of each kind */
  #asked = new Map();
  /** @type {Chart | undefined} */
  #chart;
  #wantsChart = false;
  #sections = {
    warnings: element("div", ""),
    traps: element("div", ""),
    repairs: element("div", ""),
    needs: element("div", ""),
    hint: element("div", ""),
  };

  /**
   * @param {Backend} backend
   * @param {Viewer} viewer
   * @param {(commands: string[]) => void} playFromStart
   * @param {Mender} [mend] if the script can be changed from here
   */
  constructor(backend, viewer, playFromStart, mend) {
    this.#backend = backend;
    this.#viewer = viewer;
    this.#playFromStart = playFromStart;
    this.#mend = mend;
    for (const [name, section] of Object.entries(this.#sections)) section.id = name;
    const { warnings, traps, repairs, needs, hint } = this.#sections;
    byId("proofs").append(warnings, traps, repairs, needs);
    byId("moves").after(hint);
    byId("view-chart").onclick = () => {
      this.#wantsChart = !this.#chart;
      if (this.#chart) viewer.showChart(this.#chart);
    };
  }

  get #needsTitle() {
    return this.#isStory ? "No play meets" : "Every win needs";
  }

  /** Drops the answers, and those to come. Nothing is asked until there is a level again. */
  clear() {
    this.#hasSolver = false;
    this.#asked.clear();
    this.#chart = undefined;
    for (const section of Object.values(this.#sections)) section.replaceChildren();
    this.#sections.traps.append(element("p", "faint", "This version of the script has not been checked."));
    showPill("muted", "Not checked");
    byId("alarm").hidden = true;
  }

  /**
   * Starts on the proofs of a new version, once those of the last have been cleared.
   * @param {Level} level
   * @param {Mistake[]} warnings
   * @param {boolean} wantsChart
   */
  setLevel({ hasSolver, isStory = false, files }, warnings, wantsChart) {
    this.#hasSolver = hasSolver;
    this.#isStory = isStory;
    this.#wantsChart = wantsChart;
    this.#sections.traps.replaceChildren();
    showPill("muted", "");
    const hasWarnings = warnings.length > 0 && files.length > 0;
    if (hasWarnings) fill(this.#sections.warnings, "Warnings", element("ul", "mistakes warn", ...warnings.map(mistakeOf)));
    byId("proofs").hidden = !hasSolver && !hasWarnings;
    byId("tabs")
      .querySelector("[value=proofs]")
      ?.toggleAttribute("hidden", !hasSolver && !hasWarnings);
    byId("verdict").hidden = !hasSolver;
    byId("views").hidden = !hasSolver;
    if (!hasSolver) return;

    fill(this.#sections.traps, "Traps", working("Looking for ways to get stuck"));
    fill(this.#sections.needs, this.#needsTitle, working("Proving"));
    this.#ask("traps", NO_PLAY, 0, ({ safety, repairs, error }) => {
      if (error) fill(this.#sections.traps, "Traps", element("p", "faint", sentence(error)));
      if (safety) this.#showSafety(safety);
      if (repairs) this.#showRepairs(repairs);
    });
    this.#ask("needs", NO_PLAY, 0, ({ chart, items, error }) => {
      if (error) this.#showItems({ needed: [], note: error });
      if (items) this.#showItems(items);
      if (chart) this.#setChart(chart);
    });
  }

  /** Marks the verdict as that of an earlier row. */
  awaitVerdict() {
    this.#asked.delete("judge");
    byId("verdict").ariaBusy = String(this.#hasSolver);
    this.#sections.hint.replaceChildren();
  }

  /**
   * Asks whether a win is left at the viewer's row.
   * @param {Play} play
   */
  judge(play) {
    const { run, at } = this.#viewer;
    this.#ask("judge", play, at, ({ verdict, error }) => {
      if (error) this.#showVerdict({ outlook: "unknown", note: error });
      if (verdict) this.#showVerdict(verdict);
      if (verdict?.diagnosis && !verdict.diagnosis.isUnknown) {
        run.result.diagnosis = verdict.diagnosis;
        this.#viewer.refresh();
      }
    });
  }

  /**
   * Has the solver decide a run's pending expectations, and find a scenario's fatal step.
   * @param {Play} play
   * @param {Run} run
   * @param {boolean} isScenario
   */
  check(play, run, isScenario) {
    const isPending = run.rows.some((row) => row.mark === "pending");
    if (!isPending && (!isScenario || run.result.isSuccess || run.result.diagnosis)) return;
    this.#ask("check", play, 0, ({ expectations = [], result }) => {
      for (const { row, mark, said } of expectations) {
        if (run.rows[row]?.mark === "pending") Object.assign(run.rows[row], { mark, said });
      }
      if (result) run.result = { ...result, diagnosis: run.result.diagnosis ?? result.diagnosis };
      if (run === this.#viewer.run) this.#viewer.refresh();
    });
  }

  /**
   * @param {Kind} kind
   * @param {Play} play
   * @param {number} at
   * @param {(reply: Reply) => void} onReply
   */
  #ask(kind, play, at, onReply) {
    if (!this.#hasSolver) return;
    const question = Symbol(kind);
    this.#asked.set(kind, question);
    this.#backend.ask({ kind, play, at }, (reply) => {
      if (this.#asked.get(kind) === question) onReply(reply);
    });
  }

  /** @param {Judgement} verdict */
  #showVerdict({ outlook, win = [], choices, isShortest, note }) {
    const [style, words] = {
      won: ["good", "Won"],
      winnable: ["good", `A win is ${isShortest ? "" : "at most "}${choices ? count(choices, "choice") : count(win.length, "step")} away`],
      unwinnable: ["bad", "No win is left"],
      unknown: ["muted", "Unknown whether a win is left"],
    }[outlook];
    showPill(style, words, note);
    const { hint } = this.#sections;
    const reveal = () => hint.replaceChildren(element("p", "", "Try ", element("code", "", win[0])));
    hint.replaceChildren(...(win.length > 0 ? [button("link", reveal, "Show a hint")] : []));
  }

  /** @param {Safety} safety */
  #showSafety({ outlook, traps, isComplete, reasons }) {
    /** @type {(style: string, headline: string) => HTMLElement} */
    const callout = (style, headline) => element("div", `callout ${style}`, element("strong", "", headline), reasonList(reasons));
    const cards = traps.map((trap) => {
      // A level's reason may open with a name, which keeps its case. The rest of it is shown at the fatal step.
      // A story's headline is the cause, and its reason names the fatal choice, if that is known.
      const [reason = ""] = trap.reasons ?? [];
      const cause = element("strong", "", ...(this.#isStory ? [trap.headline] : withCode(reason)), ".");
      const fatal = element("span", "cause", this.#isStory ? sentence(reason) : `Fatal: ${trap.headline}.`);
      const action = element("span", "link", `Play it: ${count(trap.commands.length, "step")}`);
      return button("card trap", () => this.#playFromStart(trap.commands), cause, fatal, action);
    });
    Object.assign(byId("alarm"), { textContent: count(traps.length, "trap"), hidden: traps.length === 0 });
    const section = this.#sections.traps;
    if (traps.length > 0) fill(section, "Traps", ...cards, element("p", "faint", isComplete ? "" : "There may be more."));
    else if (outlook === "unwinnable") fill(section, "Traps", callout("bad", "The level cannot be won."));
    else if (isComplete) fill(section, "Traps", callout("good", "None. Whatever a player does, a win is left."));
    else fill(section, "Traps", callout("muted", "None was found, but the level is not proved safe."));
    if (this.#isStory) return;
    if (traps.length > 0 || outlook === "unwinnable") fill(this.#sections.repairs, "Repairs", working("Looking for a small change"));
  }

  /** @param {Repairs} repairs */
  #showRepairs({ found, note = "" }) {
    const cards = found.map(({ fix, consequences, patch }) => {
      const mend = this.#mend;
      const action = mend ? button("primary", () => mend(fix), "Apply") : button("", () => copy(patch, "the patch"), "Copy patch");
      const heading = element("div", "heading", element("strong", "", ...withCode(sentence(fix.title))), action);
      return element("div", "card repair", heading, patchOf(patch), element("p", "faint", consequences.join(" ")));
    });
    fill(this.#sections.repairs, "Repairs", ...cards, element("p", "faint", note));
  }

  /** @param {Items} items */
  #showItems({ needed, note }) {
    const chips = element("div", "chips", ...needed.map((name) => element("span", "chip warn", name)));
    const nothing = element("p", "faint", note ? sentence(`unknown: ${note}`) : this.#isStory ? "Nothing." : "No one item.");
    fill(this.#sections.needs, this.#needsTitle, needed.length > 0 ? chips : nothing);
  }

  /** @param {Chart} chart */
  #setChart(chart) {
    this.#chart = chart;
    if (this.#wantsChart || this.#viewer.showsChart) this.#viewer.showChart(chart);
    this.#wantsChart = false;
  }
}

/**
 * @param {string} style
 * @param {string} words
 */
function showPill(style, words, note = "") {
  Object.assign(byId("verdict"), { className: `pill ${style}`, textContent: words, title: note, ariaBusy: "false" });
}

/**
 * @param {HTMLElement} section
 * @param {string} title
 * @param {...Node} content
 */
function fill(section, title, ...content) {
  section.replaceChildren(element("h3", "", title), ...content);
}

/** @param {string} text */
function working(text) {
  return element("p", "faint working", `${text}…`);
}

/**
 * Shows the lines that a unified diff takes out and puts in.
 * @param {string} patch
 */
function patchOf(patch) {
  const changed = patch.split("\n").filter((line) => /^[-+]/.test(line) && !/^(---|\+\+\+) /.test(line));
  return element("pre", "patch", ...changed.map((line) => element("div", line[0] === "+" ? "good" : "bad", line)));
}
