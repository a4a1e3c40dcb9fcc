// What a live page says after an edit: the script's errors, or what now goes differently.

/** @import { Mistake, Row, Run } from "./protocol.js" */
import { button, byId, count, element, sentence } from "./dom.js";

const MOST_MISTAKES = 20;

/**
 * Shows a message over the picture, or with none takes it away.
 * @param {string} [headline]
 * @param {...Node} details
 */
export function showNotice(headline, ...details) {
  byId("notice").hidden = !headline;
  byId("notice").replaceChildren(element("strong", "", headline ?? ""), ...details);
}

/** @param {Mistake} mistake */
export function mistakeOf({ line, excerpt, message }) {
  const place = element("code", "", element("span", "faint", `${line}  `), excerpt);
  return element("li", "", sentence(message), ...(excerpt ? [place] : []));
}

/**
 * Shows why the script cannot be played, if it cannot.
 * @param {Mistake[]} mistakes
 * @param {string | undefined} error
 * @param {boolean} hasPicture
 */
export function showMistakes(mistakes, error, hasPicture) {
  const errors = mistakes.filter((mistake) => mistake.severity === "error");
  if (errors.length === 0 && !error) return showNotice();
  const list = element("ul", "mistakes", ...errors.slice(0, MOST_MISTAKES).map(mistakeOf));
  const note = element("p", "faint", hasPicture ? "The picture is that of the last version that could be played." : "");
  showNotice(error ? sentence(error) : `The script has ${count(errors.length, "error")}.`, list, note);
}

/**
 * Says which step an edit has changed, or with no difference takes that away.
 * @param {{was: Row, row: number | undefined} | undefined} difference
 * @param {Run} run
 * @param {(row: number) => void} jump
 */
export function showChange(difference, run, jump) {
  const box = byId("change");
  box.hidden = !difference;
  if (!difference) return;
  const { was, row } = difference;
  /** @type {(when: string, row: Row) => HTMLElement} */
  const side = (when, { title, mark, said = [] }) => {
    const result = `${mark === "done" ? "" : `${mark}: `}${said.slice(0, 3).join(" ")}`;
    return element("p", "", element("span", "faint", `${when} `), element("code", "", title ?? ""), ` ${result}`);
  };
  if (row === undefined) {
    box.replaceChildren(element("strong", "", `Step ${was.step} no longer happens.`), side("Was", was));
    return;
  }
  const headline = element("strong", "", `Step ${was.step} now goes differently.`);
  const link = button("link", () => jump(row), "Go there");
  box.replaceChildren(headline, link, side("Was", was), side("Now", run.rows[row]));
}
