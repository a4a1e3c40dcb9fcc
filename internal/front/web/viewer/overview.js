// The overview is a small copy of a picture that is far larger than the view. A press on it goes there.

/** @import { Camera } from "./camera.js" */
/** @import { Shape } from "./protocol.js" */
import { byId } from "./dom.js";

const LONGEST_SIDE = 150;

export class Overview {
  #canvas = byId("overview", HTMLCanvasElement);
  #camera;
  /** @type {Shape[]} */
  #shapes = [];
  #isDue = false;

  /** @param {Camera} camera */
  constructor(camera) {
    this.#camera = camera;
    /** @type {(event: PointerEvent) => void} */
    const visit = (event) => {
      if (!event.buttons) return;
      const [left, top] = camera.frame;
      this.#canvas.setPointerCapture(event.pointerId);
      camera.visit([left + event.offsetX / this.#scale(), top + event.offsetY / this.#scale()], false);
    };
    this.#canvas.addEventListener("pointerdown", visit);
    this.#canvas.addEventListener("pointermove", visit);
  }

  /** @param {Shape[]} shapes */
  show(shapes) {
    this.#shapes = shapes.filter((shape) => shape.name && !shape.isDetail);
  }

  /** Draws it before the next frame. */
  draw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#paint();
    });
  }

  #scale() {
    const [left, top, right, bottom] = this.#camera.frame;
    return LONGEST_SIDE / Math.max(right - left, bottom - top, 1);
  }

  #paint() {
    const { frame, width, height, scale: zoom } = this.#camera;
    const [left, top, right, bottom] = frame;
    const isLarge = (right - left) * zoom > 1.6 * width || (bottom - top) * zoom > 1.6 * height;
    this.#canvas.hidden = !isLarge || this.#shapes.length < 20 || width < 560 || height < 400;
    const pen = this.#canvas.getContext("2d");
    if (this.#canvas.hidden || !pen) return;

    const scale = this.#scale() * devicePixelRatio;
    this.#canvas.width = Math.ceil((right - left) * scale);
    this.#canvas.height = Math.ceil((bottom - top) * scale);
    this.#canvas.style.width = `${this.#canvas.width / devicePixelRatio}px`;
    pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
    const { color, outlineColor } = getComputedStyle(this.#canvas);
    pen.fillStyle = color;
    for (const { frame } of this.#shapes) pen.fillRect(frame[0], frame[1], frame[2] - frame[0], frame[3] - frame[1]);
    const view = this.#camera.view();
    pen.strokeStyle = outlineColor;
    pen.lineWidth = (1.5 * devicePixelRatio) / scale;
    pen.strokeRect(view[0], view[1], view[2] - view[0], view[3] - view[1]);
  }
}
