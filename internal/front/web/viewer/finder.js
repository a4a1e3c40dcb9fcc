// The search field finds a place or a thing on the board or in a tray by a part of its name.

/** @import { Board } from "./board.js" */
/** @import { Shape } from "./protocol.js" */
import { bindKeys, button, byId, element } from "./dom.js";

const MOST_LISTED = 8;

/** @type {(text: string) => string} */
const keyOf = (text) => text.normalize().toLowerCase().replaceAll("_", " ");

/**
 * Returns the names that hold all words of a query, each with its shape, or its chip in a tray. The shortest come first.
 * @param {Shape[]} shapes
 * @param {string} query
 */
function search(shapes, query) {
  const words = keyOf(query).split(" ").filter(Boolean);
  if (words.length === 0) return [];
  /** @type {{name: string, shape?: Shape, chip?: Element}[]} */
  const all = shapes.flatMap((shape) => (shape.name?.split("\n") ?? []).map((name) => ({ name, shape })));
  for (const chip of byId("trays").querySelectorAll("[data-target]")) all.push({ name: chip.textContent, chip });
  return all
    .filter(({ name }) => words.every((word) => keyOf(name).includes(word)))
    .sort((a, b) => a.name.length - b.name.length || a.name.localeCompare(b.name, "en", { numeric: true }));
}

/**
 * @param {Board} board
 * @param {() => void} showTrays
 */
export function setUpFinder(board, showTrays) {
  const field = byId("find", HTMLInputElement);
  const menu = byId("found");
  /** @type {ReturnType<typeof search>} */
  let matches = [];
  let current = -1;

  /** @param {number} index */
  const visit = (index) => {
    if (matches.length === 0) return;
    current = (index + matches.length) % matches.length;
    const { name, shape, chip } = matches[current];
    board.pickOut(shape ? name : "", shape);
    for (const other of byId("trays").querySelectorAll("[data-target]")) other.classList.toggle("found", other === chip);
    if (chip) showTrays();
    chip?.scrollIntoView({ block: "nearest" });
    listMatches();
  };
  const listMatches = () => {
    const first = Math.max(0, current - MOST_LISTED + 1);
    const rows = matches.slice(first, first + MOST_LISTED).map(({ name, chip }, i) => {
      const choose = () => {
        visit(first + i);
        field.blur();
      };
      const tray = element("span", "faint", chip?.closest(".tray")?.querySelector("h3")?.textContent ?? "");
      const row = button(first + i === current ? "current" : "", choose, name, tray);
      row.tabIndex = -1; // the menu goes when the field loses the focus, and Up and Down reach them all
      return row;
    });
    const summary = matches.length ? `${matches.length.toLocaleString("en")} found. Enter goes to the next.` : "Nothing has that name.";
    menu.replaceChildren(...rows, element("p", "", summary));
    menu.hidden = field.value.trim() === "";
  };
  const searchAnew = () => {
    if (field.value === "") board.pickOut("");
    matches = search(board.shapes(), field.value);
    current = -1;
    listMatches();
  };

  field.addEventListener("input", searchAnew);
  field.addEventListener("focus", searchAnew);
  field.addEventListener("blur", () => menu.toggleAttribute("hidden", true));
  menu.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus, and so the menu stays
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === "ArrowDown") visit(current + 1);
    else if (event.key === "ArrowUp") visit(Math.max(current, 0) - 1);
    else if (event.key === "Escape") field.blur();
    else return;
    event.preventDefault();
  });
  bindKeys({
    "/": () => {
      field.focus();
      field.select();
    },
  });
}
