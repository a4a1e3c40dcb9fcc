// The shelf is the menu of drafts and examples. It knows which script is in the editor, and keeps it once it is edited.

/** @import { Script } from "./workers.js" */
import { byId, element, toast } from "../viewer/dom.js";
import { draftNames, freeName, keepDraft, lastDraft, readDraft } from "./drafts.js";

/** @typedef {Script & {game: string}} Example */

const NEW_LEVEL = { name: "level", text: "room hall: key\nroom garden\ndoor hall <-> garden if has key\ngoal at garden\n" };

export class Shelf {
  /** The name of the script in the editor. */
  name = "";

  /** @type {string | undefined} what this tab last read or wrote under that name, if the script is a draft */
  #kept;
  #hasWarned = false;
  #menu = element("select", "");
  #examples;
  #onOpen;

  /**
   * @param {Example[]} examples
   * @param {(text: string) => void} onOpen
   */
  constructor(examples, onOpen) {
    this.#examples = examples;
    this.#onOpen = onOpen;
    Object.assign(this.#menu, { id: "shelf", ariaLabel: "Open a draft or an example" });
    // On a closed menu an arrow would open the next entry at once, and so never get past it.
    this.#menu.onkeydown = (event) => {
      if (event.key !== "ArrowDown" || !this.#menu.showPicker) return;
      event.preventDefault();
      this.#menu.showPicker();
    };
    byId("tools").append(this.#menu);
    addEventListener("storage", () => this.#fillMenu());
  }

  /** Opens the draft that was edited last, or else the example that shows most. */
  openLast() {
    const last = lastDraft();
    if (last) this.#openDraft(last);
    else this.open(this.#examples.find(({ name }) => name === "dungeon") ?? NEW_LEVEL);
  }

  /** @param {Script} script */
  open({ name, text }, isDraft = false) {
    this.name = name;
    this.#kept = isDraft ? text : undefined;
    this.#fillMenu();
    this.#onOpen(text);
  }

  /**
   * Keeps an edit. It replaces only the text that it was made to, and otherwise becomes a draft of its own.
   * @param {string} text what the editor has now
   */
  keep(text) {
    const stored = readDraft(this.name);
    if (stored !== undefined && stored !== this.#kept) {
      const name = freeName(this.name);
      if (this.#kept !== undefined) toast(`Another tab has changed ${this.name}, so this tab's text is now the draft ${name}.`);
      this.name = name;
    }
    const isKept = keepDraft(this.name, text);
    this.#kept = readDraft(this.name);
    if (!isKept && !this.#hasWarned) toast("This browser does not keep your draft. Download it under Share before you leave.");
    this.#hasWarned = !isKept;
    this.#fillMenu();
  }

  /** @param {string} name */
  #openDraft(name) {
    this.open({ name, text: readDraft(name) ?? "" }, true);
  }

  #fillMenu() {
    /** @type {(() => void)[]} what each option does */
    const actions = [];
    /** @type {(label: string, action: () => void) => HTMLElement} */
    const option = (label, action) => {
      actions.push(action);
      return element("option", "", label);
    };
    /** @type {(label: string, options: HTMLElement[]) => HTMLElement} */
    const group = (label, options) => Object.assign(element("optgroup", "", ...options), { label, hidden: options.length === 0 });
    const first = [option("Open", () => {}), option("A new level", () => this.open(NEW_LEVEL))];
    const drafts = draftNames().map((name) => option(name, () => this.#openDraft(name)));
    const games = [...new Set(this.#examples.map(({ game }) => game))].map((game) => {
      const options = this.#examples.filter((e) => e.game === game).map((e) => option(e.name, () => this.open(e)));
      return group(`Examples: ${game}`, options);
    });
    this.#menu.replaceChildren(...first, group("Your drafts", drafts), ...games);
    this.#menu.onchange = () => {
      history.replaceState(null, "", location.pathname + location.search); // or a reload would go back to a shared level
      actions[this.#menu.selectedIndex]();
    };
  }
}
