// The camera says which part of a picture is in view. It follows the action until a person pans or zooms.

import { clamp } from "./dom.js";

/** @typedef {[left: number, top: number, right: number, bottom: number]} Frame */
/** @typedef {[x: number, y: number]} Point */

/** The camera zooms out no further than this by itself, so that names can be read. */
const READABLE = 0.8;
/** It goes a little further if it can then show the whole picture. */
const SMALLEST_FIT = 0.72;
const LARGEST_FIT = 1.4;
const LARGEST = 3;
/** The pixels round a picture that are left to the tools above it. */
const MARGIN = { x: 20, y: 50 };

export class Camera {
  /** The point of the picture that is in the middle, and the pixels for one of its units. */
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  /** @type {Frame} */
  frame = [0, 0, 0, 0];
  /** @type {Point} */
  #focus = [0, 0];
  #isManual = false;
  #animation = 0;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.width = width;
    this.height = height;
    if (this.#isManual) this.#onChange();
    else this.home(false);
  }

  /**
   * Starts on another picture.
   * @param {Frame} frame
   * @param {Point} focus
   */
  reset(frame, focus) {
    this.frame = frame;
    this.#focus = focus;
    this.home(false);
  }

  /**
   * Keeps the action in sight, and moves no more than that takes.
   * @param {Frame} frame
   * @param {Point} focus
   */
  follow(frame, focus) {
    const hasGrown = String(frame) !== String(this.frame);
    const hasMoved = String(focus) !== String(this.#focus);
    this.frame = frame;
    this.#focus = focus;
    const isCentral =
      Math.abs(focus[0] - this.x) * this.scale < this.width / 5 && Math.abs(focus[1] - this.y) * this.scale < this.height / 5;
    if (!this.#isManual && (hasGrown || (hasMoved && !isCentral))) {
      this.home();
    } else if (hasMoved && !isCentral && this.scale > this.#fitScale()) {
      this.#glide(...this.#within(focus, this.scale), this.scale);
    }
  }

  /** Shows the whole picture if it can be read so, and else the part round the action. */
  home(isSmooth = true) {
    this.#isManual = false;
    const scale = this.#fitScale() < SMALLEST_FIT ? READABLE : Math.min(this.#fitScale(), LARGEST_FIT);
    this.#glide(...this.#within(this.#focus, scale), scale, isSmooth);
  }

  /** Shows the whole picture, however small it then is. */
  fit() {
    const [left, top, right, bottom] = this.frame;
    this.#isManual = true;
    this.#glide((left + right) / 2, (top + bottom) / 2, Math.min(this.#fitScale(), LARGEST_FIT));
  }

  /**
   * Puts a point in the middle, at a size that can be read.
   * @param {Point} point
   */
  visit([x, y], isSmooth = true) {
    this.#isManual = true;
    this.#glide(x, y, Math.max(this.scale, READABLE), isSmooth);
  }

  /**
   * Moves the picture by some pixels, and zooms it round a point of the screen.
   * @param {Point} by
   * @param {number} factor
   * @param {Point} pivot
   */
  nudge([dx, dy], factor = 1, [px, py] = [this.width / 2, this.height / 2]) {
    const scale = clamp(this.scale * factor, Math.min(this.#fitScale(), 1) / 2, LARGEST);
    const shift = 1 / this.scale - 1 / scale;
    const [left, top, right, bottom] = this.frame;
    const x = this.x + (px - this.width / 2) * shift - dx / scale;
    const y = this.y + (py - this.height / 2) * shift - dy / scale;
    this.#isManual = true;
    this.#glide(clamp(x, left, right), clamp(y, top, bottom), scale, false);
  }

  /** @returns {Frame} the part of the picture that is in view, with so many pixels round it */
  view(extra = 0) {
    const w = (this.width / 2 + extra) / this.scale;
    const h = (this.height / 2 + extra) / this.scale;
    return [this.x - w, this.y - h, this.x + w, this.y + h];
  }

  #fitScale() {
    const [left, top, right, bottom] = this.frame;
    const across = Math.max(40, this.width - 2 * MARGIN.x) / Math.max(1, right - left);
    return Math.min(across, Math.max(40, this.height - 2 * MARGIN.y) / Math.max(1, bottom - top));
  }

  /**
   * Returns the middle that is nearest to a point, and leaves no needless space beside the picture.
   * @param {Point} point
   * @param {number} scale
   * @returns {Point}
   */
  #within([x, y], scale) {
    const [left, top, right, bottom] = this.frame;
    /** @type {(wanted: number, from: number, to: number, half: number) => number} */
    const place = (wanted, from, to, half) => (to - from <= 2 * half + 1 ? (from + to) / 2 : clamp(wanted, from + half, to - half));
    return [place(x, left, right, (this.width / 2 - MARGIN.x) / scale), place(y, top, bottom, (this.height / 2 - MARGIN.y) / scale)];
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  #glide(x, y, scale, isSmooth = true) {
    const duration = isSmooth && !matchMedia("(prefers-reduced-motion)").matches ? 260 : 0;
    const from = { x: this.x, y: this.y, scale: this.scale, time: performance.now() };
    const advance = () => {
      const part = duration ? Math.min(1, (performance.now() - from.time) / duration) : 1;
      const eased = 1 - (1 - part) ** 3;
      this.x = from.x + (x - from.x) * eased;
      this.y = from.y + (y - from.y) * eased;
      this.scale = from.scale + (scale - from.scale) * eased;
      this.#onChange();
      if (part < 1) this.#animation = requestAnimationFrame(advance);
    };
    cancelAnimationFrame(this.#animation);
    advance();
  }
}

/**
 * Lets a mouse or fingers pan and zoom a camera. A press that does not move is a tap, but for the second of a double click.
 * @param {SVGSVGElement} surface
 * @param {Camera} camera
 * @param {(target: EventTarget | null, at: Point) => void} onTap
 */
export function steer(surface, camera, onTap) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {{target: EventTarget | null, travel: number}} */
  let press = { target: null, travel: 0 };
  const slop = 6;

  /** @type {(event: MouseEvent) => Point} */
  const placeOf = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const grip = () => {
    const [a, b = a] = [...pointers.values()];
    return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, spread: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1 };
  };

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, placeOf(event));
    press = { target: event.target, travel: pointers.size > 1 ? slop : 0 };
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, placeOf(event));
    const now = grip();
    press.travel += Math.hypot(now.x - before.x, now.y - before.y);
    if (press.travel >= slop) camera.nudge([now.x - before.x, now.y - before.y], now.spread / before.spread, [now.x, now.y]);
  });
  surface.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("click", (event) => {
    if (press.travel < slop && event.detail < 2) onTap(press.target, placeOf(event));
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      const speed = event.ctrlKey ? 0.01 : 0.002; // a pinch on a touchpad comes with Ctrl, and in small amounts
      camera.nudge([0, 0], Math.exp(clamp(-pixels * speed, -0.4, 0.4)), placeOf(event));
    },
    { passive: false },
  );
}
