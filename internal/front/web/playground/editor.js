// The playground's editor. Like the listing, it picks out the statement in hand and those that went wrong.

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { Range } from "@codemirror/state" */
/** @import { Completion, File, Fix, Mistake, Span } from "../viewer/protocol.js" */
/** @import { Marked, ScriptView } from "../viewer/viewer.js" */
import { acceptCompletion, autocompletion, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { byId, sentence, toast } from "../viewer/dom.js";
import { colours } from "./colours.js";

/** @type {import("@codemirror/state").StateEffectType<Range<Decoration>[]>} */
const newMarks = StateEffect.define();

/** The marks of the run are about the text that was played, so an edit takes them away. */
const marks = StateField.define({
  create: () => Decoration.none,
  update(old, { effects, docChanged }) {
    const effect = effects.find((e) => e.is(newMarks));
    if (effect) return Decoration.set(effect.value, true);
    return docChanged ? Decoration.none : old;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** @implements {ScriptView} */
export class Editor {
  /** @type {(file: number, offset: number) => void} */
  onPick = () => {};
  onEdit = () => {};
  /** @type {(line: string) => Promise<Completion[]>} */
  complete = async () => [];

  #view = new EditorView({ parent: byId("script") });
  /** The text to which the spans of the run and of the repairs belong. */
  #played = "";
  /** @type {Marked[]} */
  #marked = [];
  /** @type {Span[]} */
  #where = [];

  get text() {
    return this.#view.state.doc.toString();
  }

  /**
   * Starts on another script, with nothing to undo.
   * @param {string} text
   */
  load(text) {
    const pickLine = (/** @type {EditorView} */ view, /** @type {{from: number}} */ { from }) => {
      this.onPick(0, from + view.state.doc.lineAt(from).text.search(/\S|$/));
      return true;
    };
    // Enter always starts a new line, as many a whole name is also the start of a longer one.
    const keys = [{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap];
    const extensions = [
      [colours, marks, history(), EditorView.lineWrapping, lineNumbers({ domEventHandlers: { click: pickLine } })],
      autocompletion({ override: [(context) => this.#completions(context)], icons: false, defaultKeymap: false }),
      keymap.of([...completionKeymap.filter(({ key }) => key !== "Enter"), ...keys]),
      EditorView.contentAttributes.of({ "aria-label": "Script" }),
      EditorView.updateListener.of((update) => update.docChanged && this.onEdit()),
    ];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
  }

  /** @param {File[]} files */
  setFiles(files) {
    this.#played = files[0]?.text ?? "";
    this.#marked = [];
    this.#where = [];
  }

  /** @param {Marked[]} marked */
  setMarks(marked) {
    this.#marked = marked;
    this.#showMarks();
  }

  /** @param {Span[]} where */
  setCurrent(where) {
    const hasMoved = this.#where.length > 0 || !this.#view.hasFocus; // a new version must not scroll away from the typing
    this.#where = where;
    if (this.#showMarks() && hasMoved && where[0]) this.#view.dispatch({ effects: EditorView.scrollIntoView(where[0].from) });
  }

  /**
   * Underlines the mistakes that were found in a text, unless that has been edited since.
   * @param {Mistake[]} mistakes
   * @param {string} text
   */
  setMistakes(mistakes, text) {
    if (text !== this.text) return;
    const diagnostics = mistakes.map(({ span, severity, message, fixes = [] }) => {
      const actions = fixes.map((fix) => ({ name: fix.title, apply: () => this.#change(fix, text) }));
      return { from: span.from, to: span.to, severity, message: sentence(message), actions };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /** @param {Fix} fix */
  mend(fix) {
    this.#change(fix, this.#played);
  }

  /**
   * @param {Fix} fix
   * @param {string} text the one for which the fix was made
   */
  #change({ edits }, text) {
    if (text !== this.text) return toast("That was for an earlier version of the script.");
    const changes = edits.map(({ span, text: insert }) => ({ from: span.from, to: span.to, insert }));
    this.#view.dispatch({ changes, selection: { anchor: Math.min(...changes.map(({ from }) => from)) }, scrollIntoView: true });
  }

  /** Reports whether the marks fit the text, and so have been shown. */
  #showMarks() {
    if (this.text !== this.#played) return false;
    const styled = [
      ...this.#marked.map(({ span, mark }) => ({ span, style: { attributes: { "data-mark": mark } } })),
      ...this.#where.map((span, i) => ({ span, style: { class: `statement ${i === 0 ? "current" : "caller"}` } })),
    ];
    const ranges = styled
      .filter(({ span }) => span.from < span.to)
      .map(({ span, style }) => Decoration.mark(style).range(span.from, span.to));
    this.#view.dispatch({ effects: newMarks.of(ranges) });
    return true;
  }

  /** @param {CompletionContext} context */
  async #completions(context) {
    if (!context.explicit && !context.matchBefore(/[\p{L}"]/u)) return null;
    const line = context.state.doc.lineAt(context.pos);
    const found = await this.complete(line.text.slice(0, context.pos - line.from));
    if (found.length === 0) return null;
    const from = Math.min(...found.map((completion) => completion.from));
    const options = found.map((c) => ({
      label: line.text.slice(from, c.from) + c.text,
      displayLabel: c.text,
      detail: c.kind,
      info: c.help,
    }));
    return { from: line.from + from, options, filter: false };
  }
}
