// The dock tells of the step in hand: what was done, what came of it, what the player has, and why no win is left.

/** @import { Key, Result, Run, Tray } from "./protocol.js" */
import { button, byId, count, drawing, element, list, reasonList, svgElement } from "./dom.js";
import { markOf } from "./run.js";

/** The style and the words of each mark's badge. */
const BADGES = {
  start: ["muted", "Start"],
  done: ["accent", "Step #"],
  refused: ["warn", "Step #, refused"],
  fatal: ["bad", "Step #, fatal"],
  held: ["good", "Expectation holds"],
  failed: ["bad", "Expectation fails"],
  pending: ["muted", "Expectation not decided yet"],
  skipped: ["warn", "Skipped"],
};

/**
 * @param {Run} run
 * @param {number} at
 * @param {Tray[]} trays all that the level has
 * @param {(row: number) => void} jump
 */
export function showStep(run, at, trays, jump) {
  const row = run.rows[at];
  const [style, words] = BADGES[markOf(run, at)];
  byId("badge").className = `pill ${style}`;
  byId("badge").textContent = words.replace("#", row.step.toLocaleString("en"));
  byId("status").textContent = row.status;
  byId("command").textContent = row.title ?? "";
  const isLaidOut = row.said?.some((line) => /^ |\n /.test(line)); // such as carets under a program's text
  byId("said").replaceChildren(list(isLaidOut ? "laid-out" : "", row.said));
  byId("diagnosis").replaceChildren(...diagnosisAt(run, at, jump), ...noteAt(run, at));
  const shown = (row.trays ?? []).map((id) => trays[id]);
  byId("pinned").replaceChildren(...shown.filter((tray) => tray.isPinned).map(trayOf));
  byId("trays").replaceChildren(...shown.filter((tray) => !tray.isPinned).map(trayOf));
}

/**
 * @param {string} place
 * @param {string[]} exits each with its name in the first line, and then what it takes
 */
export function showExits(place, exits) {
  const items = exits.map((exit) => {
    const [name, ...terms] = exit.split("\n");
    return element("li", "", name, ...terms.map((term) => element("p", "faint", term)));
  });
  byId("exits").hidden = exits.length === 0;
  byId("exits").replaceChildren(element("h3", "", `Doors of ${place}`), element("ul", "", ...items));
}

/**
 * @param {Run} run
 * @param {number} at
 * @param {(row: number) => void} jump
 */
function diagnosisAt(run, at, jump) {
  const { diagnosis } = run.result;
  if (!diagnosis || at < diagnosis.row) return [];
  const callout = element("div", `callout ${diagnosis.isUnknown ? "muted" : "bad"}`, element("strong", "", diagnosis.headline));
  if (diagnosis.row > 0 && at > diagnosis.row) {
    callout.append(button("link", () => jump(diagnosis.row), `Go to step ${run.rows[diagnosis.row].step}`));
  }
  callout.append(reasonList(diagnosis.reasons));
  return [callout];
}

/**
 * Returns the note on a run that ends early, at its first and last rows.
 * @param {Run} run
 * @param {number} at
 */
function noteAt({ rows, result }, at) {
  return result.note && (at === 0 || at === rows.length - 1) ? [element("div", "callout warn", result.note)] : [];
}

/** @param {Tray} tray */
function trayOf({ title, style, text, meters = [], tokens = [] }) {
  const box = element("div", "tray", element("h3", style ?? "", title));
  for (const { name, value, most } of meters) {
    const bar = element("span", most ? `bar ${style ?? "accent"}` : "");
    bar.style.setProperty("--filled", `${(100 * value) / (most ?? 1)}%`);
    const amount = most ? `${value.toLocaleString("en")} / ${most.toLocaleString("en")}` : value.toLocaleString("en");
    box.append(element("div", "meter", element("span", "", name), bar, element("span", "", amount)));
  }
  const chips = tokens.map((token) => {
    const chip = element("span", `chip ${token.style}`, token.text);
    if (token.target) chip.dataset.target = token.target;
    return chip;
  });
  if (chips.length > 0) box.append(element("div", "chips", ...chips));
  else if (text) box.append(element("p", "told", text));
  else if (meters.length === 0) box.append(element("p", "faint", "Empty"));
  return box;
}

/** @param {Key[]} keys */
export function showLegend(keys) {
  const entries = keys.map((key) => {
    const sample = svgElement("svg");
    sample.setAttribute("viewBox", "-20 -14 40 28");
    sample.append(drawing(key.svg));
    return element("li", "", sample, key.meaning);
  });
  byId("legend").replaceChildren(...entries);
}

/**
 * Shows how the run ends, beside its name.
 * @param {Result} result
 * @param {number} steps
 */
export function showResult({ outcome, isSuccess, verdict, note }, steps) {
  const pill = byId("result");
  const parts = [`${outcome} after ${count(steps, "step")}`];
  let style = isSuccess ? "good" : "muted";
  if (verdict) {
    parts.push(verdict);
    style = { passed: "good", unknown: "warn", failed: "bad" }[verdict];
  } else if (note) {
    parts.push("stopped early");
    style = "warn";
  }
  pill.className = `pill ${style}`;
  pill.textContent = parts.join(" · ");
  pill.hidden = steps === 0 && !verdict && !note;
}
