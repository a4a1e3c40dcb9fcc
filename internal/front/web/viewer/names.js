// From afar a place's own label cannot be read. As on a map, names are then set at a fixed size, as many as have room.

/** @import { Shape } from "./protocol.js" */
import { svgElement } from "./dom.js";

/** The measures of a name, in pixels. */
const SIZE = 11;
const LETTER = 6.4;
const LINE = 13;
/** With more places in view, names would only hide the map. */
const MOST_PLACES = 150;

/**
 * @param {Shape[]} places
 * @param {number} scale
 */
export function nameTags(places, scale) {
  if (places.length > MOST_PLACES) return [];
  /** @type {{name: string, x: number, y: number, half: number}[]} */
  const placed = [];
  for (const { name = "", frame } of places) {
    const half = (name.length * LETTER) / 2;
    const x = (scale * (frame[0] + frame[2])) / 2;
    const y = [0, LINE, -LINE]
      .map((shift) => (scale * (frame[1] + frame[3])) / 2 + shift)
      .find((y) => placed.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - y) > LINE - 1));
    if (y !== undefined) placed.push({ name, x, y, half });
  }
  return placed.map(({ name, x, y }) => {
    const tag = svgElement("text");
    tag.textContent = name;
    tag.setAttribute("font-size", String(SIZE));
    tag.setAttribute("transform", `scale(${1 / scale}) translate(${x} ${y})`);
    return tag;
  });
}
