// The ways to play: a click on the picture or the bag, the list of moves, and the prompt.

/** @import { Board } from "./board.js" */
/** @import { Point } from "./camera.js" */
/** @import { Completion, Level, Move } from "./protocol.js" */
import { bindKeys, button, byId, element, messageOf, sentence, showAt } from "./dom.js";

/**
 * @typedef {object} Player
 * @property {(text: string) => Promise<string | undefined>} play fails with the reason if the text is no command, and answers a question
 * @property {(line: string) => Promise<Completion[]>} complete
 * @property {() => Promise<void>} settled waits for all that has been asked so far
 */

const MOST_LISTED = 40;

export class Controls {
  /** @type {string[]} the players that have been handed to the computer */
  computer = [];

  #board;
  #player;
  #field = byId("typed", HTMLInputElement);
  #choices = byId("choices");
  /** @type {Move[] | undefined} undefined while they are being worked out */
  #moves;

  /**
   * @param {Board} board
   * @param {Player} player
   */
  constructor(board, player) {
    this.#board = board;
    this.#player = player;
    board.onTap = (target, at) => {
      this.#choices.hidden = true;
      if (target) this.#use(target, at);
      return this.#movesFor(target).length > 0;
    };
    // By the second click of a double click, another move may lie under the pointer.
    for (const id of ["dock", "choices"]) {
      byId(id).addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
    }
    byId("trays").addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.target) this.#useToken(target);
    });
    byId("prompt").addEventListener("submit", async (event) => {
      event.preventDefault();
      const text = this.#field.value;
      this.#field.value = "";
      const isPlayed = await this.#play(text);
      if (!isPlayed) this.#field.value ||= text;
      this.#listMoves();
    });
    this.#field.addEventListener("input", () => this.#listMoves());
    this.#field.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#field.blur();
      if (event.key !== "Tab" || event.shiftKey || this.#field.value === "") return;
      event.preventDefault();
      this.#complete();
    });
    bindKeys({ Escape: () => this.#choices.toggleAttribute("hidden", true), t: () => this.#field.focus() });
  }

  /** @param {Level} level */
  setLevel({ players = [] }) {
    const boxes = players.map((name) => {
      const box = Object.assign(element("input", ""), { type: "checkbox", value: name, checked: this.computer.includes(name) });
      box.onchange = () => {
        this.computer = players.filter((player) => (player === name ? box.checked : this.computer.includes(player)));
        this.#play("");
      };
      return element("label", "", box, name);
    });
    byId("seats").replaceChildren(element("h3", "", "The computer plays"), element("div", "chips", ...boxes));
    byId("seats").hidden = players.length === 0;
    byId("controls").hidden = false;
  }

  /** @param {Move[] | undefined} moves */
  setMoves(moves) {
    this.#moves = moves;
    this.#choices.hidden = true;
    if (!moves) for (const id of ["complaint", "answer"]) byId(id).hidden = true;
    byId("moves").ariaBusy = String(!moves);
    if (!moves) return;
    const targets = new Set(moves.flatMap((move) => move.targets ?? []));
    this.#board.offer(targets);
    this.#listMoves();
  }

  /** Lists the moves that hold what has been typed. */
  #listMoves(most = MOST_LISTED) {
    if (!this.#moves) return;
    const words = this.#field.value.toLowerCase().split(" ");
    const fitting = this.#moves.filter((move) => !move.unlisted && words.every((word) => move.command.toLowerCase().includes(word)));
    const buttons = fitting.slice(0, most).map((move) => this.#buttonFor(move));
    if (fitting.length > most) buttons.push(button("link", () => this.#listMoves(Infinity), `${fitting.length - most} more`));
    const hadFocus = byId("moves").contains(document.activeElement);
    byId("moves").replaceChildren(...buttons);
    if (hadFocus) buttons[0]?.focus({ preventScroll: true });
    if (this.#moves.every((move) => move.unlisted)) byId("moves").append(element("p", "faint", "No move is left. Go back to try another."));
  }

  /** @param {Move} move */
  #buttonFor({ command }) {
    const play = () => {
      this.#field.value = "";
      this.#play(command);
    };
    return button("move", play, command);
  }

  /** @param {string} target */
  #movesFor(target) {
    return this.#moves?.filter((move) => move.targets?.includes(target)) ?? [];
  }

  /**
   * Plays the move that a shape stands for, or offers a choice if there are several.
   * @param {string} target
   * @param {Point} at
   */
  async #use(target, at) {
    await this.#player.settled();
    await this.#player.settled(); // a move that was under way has asked for the next moves meanwhile
    const moves = this.#movesFor(target);
    if (moves.length === 1) this.#play(moves[0].command);
    if (moves.length < 2) return;
    this.#choices.replaceChildren(...moves.map((move) => button("", () => this.#play(move.command), move.command)));
    showAt(this.#choices, ...at);
  }

  /**
   * Offers what can be done with a thing in a tray, just below it. Even one move is only offered, since a drop may be fatal.
   * @param {HTMLElement} chip
   */
  #useToken(chip) {
    const buttons = this.#movesFor(chip.dataset.target ?? "").map((move) => this.#buttonFor(move));
    byId("trays").querySelector(".uses")?.remove();
    const nothing = element("p", "faint", "Nothing can be done with it here.");
    chip.closest(".tray")?.append(element("div", "uses chips", ...(buttons.length > 0 ? buttons : [nothing])));
  }

  /**
   * Plays a text, and says whether that has worked.
   * @param {string} text
   */
  async #play(text) {
    try {
      const answer = await this.#player.play(text);
      Object.assign(byId("answer"), { textContent: answer ?? "", hidden: !answer });
      byId("complaint").hidden = true;
      return true;
    } catch (error) {
      byId("complaint").textContent = sentence(messageOf(error));
      byId("complaint").hidden = false;
      byId("answer").hidden = true;
      return false;
    }
  }

  /** Types as much as all completions have in common. If that is nothing, the focus goes on, as it does for Tab elsewhere. */
  async #complete() {
    const line = this.#field.value;
    const found = await this.#player.complete(line).catch(() => []);
    const [first = "", ...others] = found.map(({ text, from }) => line.slice(0, from) + text);
    if (this.#field.value !== line) return;
    let common = first;
    for (const other of others) {
      while (!other.startsWith(common)) common = common.slice(0, -1);
    }
    if (common.length >= line.length) this.#field.value = others.length > 0 ? common : `${common} `;
    if (this.#field.value !== line) this.#listMoves();
    else if (document.activeElement === this.#field) byId("prompt").querySelector("button")?.focus();
  }
}
