// The listing shows a script that cannot be edited here. It picks out the statement in hand, and a click on another goes there.

/** @import { File, Span } from "./protocol.js" */
/** @import { Marked, ScriptView } from "./viewer.js" */
import { byId, element } from "./dom.js";
import { firstToken } from "./tokens.js";

/** Lines are made in blocks. The first blocks are made at once, and the others when they come near the view. */
const BLOCK_LINES = 50;
const EAGER_BLOCKS = 30;
/** Of a longer line, the rest is shown without colours. */
const LONGEST_COLOURED = 20_000;

/** @implements {ScriptView} */
export class Listing {
  /** @type {(file: number, offset: number) => void} */
  onPick = () => {};

  #choice = element("select", "");
  #box = element("div", "lines");
  /** @type {File[]} */
  #files = [];
  #file = 0;
  /** @type {Map<HTMLElement, {from: number, firstLine: number, lines: string[]}>} */
  #blocks = new Map();
  /** @type {Map<number, HTMLElement>} the statements that have been made, by their offsets */
  #statements = new Map();
  /** @type {Marked[]} */
  #marked = [];
  /** @type {Span[]} */
  #where = [];
  #watcher = new IntersectionObserver(
    (entries) => {
      for (const { isIntersecting, target } of entries) if (isIntersecting && target instanceof HTMLElement) this.#fill(target);
    },
    { root: this.#box, rootMargin: "100%" },
  );

  constructor() {
    this.#choice.ariaLabel = "File";
    this.#choice.onchange = () => this.#open(this.#choice.selectedIndex);
    this.#box.onclick = ({ target }) => {
      if (!(target instanceof Element) || !getSelection()?.isCollapsed) return;
      const statement = target.closest(".statement") ?? target.closest(".line")?.querySelector(".statement");
      if (statement instanceof HTMLElement) this.onPick(this.#file, Number(statement.dataset.from));
    };
    byId("script").append(this.#choice, this.#box);
    new ResizeObserver(() => this.#reveal()).observe(this.#box);
  }

  /** @param {File[]} files */
  setFiles(files) {
    const { scrollTop } = this.#box;
    this.#files = files;
    this.#marked = [];
    this.#where = [];
    this.#choice.replaceChildren(...files.map((file) => element("option", "", file.name)));
    this.#choice.hidden = files.length < 2;
    this.#open(this.#file < files.length ? this.#file : 0);
    this.#box.scrollTop = scrollTop;
  }

  /** @param {Marked[]} marked */
  setMarks(marked) {
    this.#marked = marked;
    for (const statement of this.#statements.values()) delete statement.dataset.mark;
    this.#applyMarks();
  }

  /** @param {Span[]} where */
  setCurrent(where) {
    for (const old of this.#box.querySelectorAll(".current, .caller")) old.classList.remove("current", "caller");
    this.#where = where;
    if (where.length === 0) return;
    if (where[0].file !== this.#file) this.#open(where[0].file);
    const [block] = [...this.#blocks].findLast(([, { from }]) => from <= where[0].from) ?? [];
    if (block) this.#fill(block);
    this.#applyMarks();
    this.#reveal();
  }

  #applyMarks() {
    for (const { span, mark } of this.#marked) this.#statementAt(span)?.setAttribute("data-mark", mark);
    for (const [i, span] of this.#where.entries()) this.#statementAt(span)?.classList.add(i === 0 ? "current" : "caller");
  }

  /** @param {Span} span */
  #statementAt(span) {
    return span.file === this.#file ? this.#statements.get(span.from) : undefined;
  }

  #reveal() {
    const current = this.#box.querySelector(".current");
    if (!current) return;
    const top = current.getBoundingClientRect().top - this.#box.getBoundingClientRect().top;
    if (top < 0 || top > this.#box.clientHeight - 40) this.#box.scrollTop += top - this.#box.clientHeight / 3;
  }

  /** @param {number} file */
  #open(file) {
    this.#file = file;
    this.#choice.selectedIndex = file;
    this.#watcher.disconnect();
    const spare = [...this.#blocks.keys()]; // they remember their heights, so the view holds still after an edit
    this.#blocks.clear();
    this.#statements.clear();
    const all = (this.#files[file]?.text ?? "").replace(/\n$/, "").split("\n");
    for (let first = 0, from = 0; first < all.length; first += BLOCK_LINES) {
      const lines = all.slice(first, first + BLOCK_LINES);
      const block = spare.shift() ?? element("div", "");
      block.replaceChildren();
      block.style.minHeight = `${lines.length}lh`;
      this.#blocks.set(block, { from, firstLine: first + 1, lines });
      this.#watcher.observe(block);
      from += lines.join("\n").length + 1;
    }
    this.#box.style.setProperty("--digits", String(String(all.length).length));
    this.#box.replaceChildren(...this.#blocks.keys());
    this.#box.scrollTop = 0;
    for (const block of [...this.#blocks.keys()].slice(0, EAGER_BLOCKS)) this.#fill(block);
  }

  /** @param {HTMLElement} block */
  #fill(block) {
    const held = this.#blocks.get(block);
    if (!held || block.hasChildNodes()) return;
    let { from } = held;
    for (const [i, text] of held.lines.entries()) {
      const line = element("div", "line", this.#colour(text, from));
      line.dataset.number = String(held.firstLine + i);
      block.append(line);
      from += text.length + 1;
    }
    this.#applyMarks();
  }

  /**
   * Returns a line's text in colours, with each statement in an element of its own.
   * @param {string} text
   * @param {number} from the line's offset
   */
  #colour(text, from) {
    const code = element("code", "");
    /** @type {HTMLElement | undefined} */
    let statement;
    let at = 0;
    while (at < Math.min(text.length, LONGEST_COLOURED)) {
      const token = firstToken(text.slice(at), !statement);
      if (token.kind === "delimiter" || token.kind === "comment") {
        statement = undefined;
      } else if (token.kind !== "space" && !statement) {
        statement = code.appendChild(element("span", "statement"));
        statement.dataset.from = String(from + at);
        this.#statements.set(from + at, statement);
      }
      const isPlain = token.kind === "space" || token.kind === "name";
      (statement ?? code).append(isPlain ? token.text : element("span", `token-${token.kind}`, token.text));
      at += token.text.length;
      statement?.classList.toggle("short", from + at - Number(statement.dataset.from) < 28);
    }
    code.append(text.slice(at));
    return code;
  }
}
