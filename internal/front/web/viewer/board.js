// The board shows a set of shapes. Only those in view are in the document, so a world costs little more than a room.

/** @import { Frame, Point } from "./camera.js" */
/** @import { Shape } from "./protocol.js" */
import { Camera, steer } from "./camera.js";
import { bindKeys, byId, drawing, showAt, svgElement } from "./dom.js";
import { nameTags } from "./names.js";
import { Overview } from "./overview.js";

/** Below this scale names cannot be read, and details are left out. */
const FAR = 0.42;
const LAYERS = 10;
/** A key pans by so many pixels. */
const PAN = 120;

export class Board {
  /** Is told of a tap, with the target of the shape under it or "", and says whether it has made use of that.
   * @type {(target: string, at: Point) => boolean} */
  onTap = () => false;
  /** Is told when another name has been picked out, or none.
   * @type {(name: string) => void} */
  onPick = () => {};
  camera = new Camera(() => this.#draw());

  /** @type {Shape[]} */
  #shapes = [];
  /** @type {Set<number>} */
  #shown = new Set();
  /** @type {Map<number, SVGGElement>} */
  #mounted = new Map();
  /** @type {WeakMap<Element, Shape>} */
  #shapeOf = new WeakMap();
  /** @type {Set<string>} */
  #offered = new Set();
  #surface = byId("board", SVGSVGElement);
  #world = byId("world", SVGGElement);
  #layers = Array.from({ length: LAYERS }, () => svgElement("g"));
  #ring = svgElement("rect");
  /** The name that has been picked out, or "". */
  #picked = "";
  /** @type {Shape | undefined} */
  #ringed;
  #names = svgElement("g");
  #tip = byId("tip");
  #overview = new Overview(this.camera);

  constructor() {
    this.#ring.id = "ring";
    this.#names.id = "names";
    this.#world.append(...this.#layers, this.#names, this.#ring);
    new ResizeObserver(([{ contentRect }]) => this.camera.resize(contentRect.width, contentRect.height)).observe(byId("stage"));
    steer(this.#surface, this.camera, (target, at) => {
      const shape = this.#shapeAt(target);
      this.pickOut("");
      this.#showTip(this.onTap(shape?.target ?? "", at) ? undefined : shape, at);
    });
    this.#surface.addEventListener("pointermove", (event) => {
      const { left, top } = this.#surface.getBoundingClientRect();
      this.#showTip(event.buttons ? undefined : this.#shapeAt(event.target), [event.clientX - left, event.clientY - top]);
    });
    this.#surface.addEventListener("mouseleave", () => this.#tip.toggleAttribute("hidden", true));

    const zoomIn = () => this.camera.nudge([0, 0], 1.4);
    const zoomOut = () => this.camera.nudge([0, 0], 1 / 1.4);
    const fit = () => this.camera.fit();
    const home = () => this.camera.home();
    byId("zoom-in").onclick = zoomIn;
    byId("zoom-out").onclick = zoomOut;
    byId("zoom-fit").onclick = fit;
    byId("zoom-home").onclick = home;
    bindKeys({ "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit, ".": home });
    /** @type {(x: number, y: number) => () => void} */
    const pan = (x, y) => () => this.camera.nudge([-x * PAN, -y * PAN]);
    bindKeys({ "Shift+ArrowLeft": pan(-1, 0), "Shift+ArrowRight": pan(1, 0), "Shift+ArrowUp": pan(0, -1), "Shift+ArrowDown": pan(0, 1) });
  }

  /**
   * Shows some of a list of shapes. The list may grow between calls.
   * @param {Shape[]} shapes
   * @param {Set<number>} shown
   */
  show(shapes, shown) {
    if (shapes !== this.#shapes) {
      for (const layer of this.#layers) layer.replaceChildren();
      this.#mounted.clear();
      this.#picked = "";
    }
    this.#shapes = shapes;
    this.#shown = shown;
    this.#tip.hidden = true;
    this.#placeRing();
    this.#overview.show(this.shapes());
    this.#draw();
  }

  /** Returns the shapes of the picture, in view or not. */
  shapes() {
    return [...this.#shown].map((id) => this.#shapes[id]);
  }

  /**
   * Marks the shapes that can be clicked.
   * @param {Set<string>} targets
   */
  offer(targets) {
    this.#offered = targets;
    for (const [id, node] of this.#mounted) node.classList.toggle("offered", targets.has(this.#shapes[id].target ?? ""));
  }

  /**
   * Draws a ring round the shape that has a name and goes there, or with "" takes the ring away.
   * @param {string} name
   * @param {Shape} [shape]
   */
  pickOut(name, shape) {
    this.#picked = name;
    this.#ringed = shape;
    this.#placeRing();
    this.onPick(name);
    if (!shape) return;
    const [left, top, right, bottom] = shape.frame;
    this.camera.visit([(left + right) / 2, (top + bottom) / 2]);
  }

  /** Keeps the ring on what has been picked out, wherever that is now. */
  #placeRing() {
    const named = this.#picked ? this.shapes().filter(({ name }) => name?.split("\n").includes(this.#picked)) : [];
    this.#ringed = named.find(({ frame }) => String(frame) === String(this.#ringed?.frame)) ?? named[0];
    this.#ring.style.display = this.#ringed ? "" : "none";
    if (!this.#ringed) return;
    const [left, top, right, bottom] = this.#ringed.frame;
    const box = { x: left - 6, y: top - 6, width: right - left + 12, height: bottom - top + 12, rx: 14 };
    for (const [name, value] of Object.entries(box)) this.#ring.setAttribute(name, String(value));
  }

  #draw() {
    const { x, y, scale, width, height } = this.camera;
    this.#world.setAttribute("transform", `translate(${width / 2} ${height / 2}) scale(${scale}) translate(${-x} ${-y})`);
    this.#world.classList.toggle("far", scale < FAR);
    this.#layers[LAYERS - 1].style.setProperty("--pin-scale", String(Math.max(1, 0.75 / scale)));
    this.#overview.draw();

    const view = this.camera.view(60);
    /** @type {(shape: Shape) => boolean} */
    const isWanted = (shape) => !(shape.isDetail && scale < FAR) && overlap(shape.frame, view);
    for (const [id, node] of this.#mounted) {
      if (this.#shown.has(id) && isWanted(this.#shapes[id])) continue;
      node.remove();
      this.#mounted.delete(id);
    }
    for (const id of this.#shown) {
      if (isWanted(this.#shapes[id]) && !this.#mounted.has(id)) this.#mount(id);
    }
    const places = scale < FAR ? this.shapes().filter((shape) => shape.name && shape.layer < LAYERS - 1 && isWanted(shape)) : [];
    this.#names.replaceChildren(...nameTags(places, scale));
  }

  /** @param {number} id */
  #mount(id) {
    const shape = this.#shapes[id];
    const node = drawing(shape.svg);
    node.classList.toggle("inert", !shape.tip && !shape.target);
    node.classList.toggle("offered", this.#offered.has(shape.target ?? ""));
    const line = node.querySelector(".line");
    if (line && shape.tip) {
      // A line is too thin to point at, so it gets a wide twin that cannot be seen.
      node.appendChild(/** @type {Element} */ (line.cloneNode())).setAttribute("class", "reach");
    }
    this.#mounted.set(id, node);
    this.#shapeOf.set(node, shape);

    // Within a layer, a smaller shape lies above a larger one. For lines the order does not matter.
    const layer = this.#layers[shape.layer];
    let below = layer.lastElementChild;
    while (!line && below && areaOf(this.#shapeOf.get(below)) < areaOf(shape)) below = below.previousElementSibling;
    layer.insertBefore(node, below ? below.nextSibling : layer.firstChild);
  }

  /** @param {EventTarget | null} target */
  #shapeAt(target) {
    const node = target instanceof Element && target.closest(".shape");
    return node ? this.#shapeOf.get(node) : undefined;
  }

  /**
   * @param {Shape | undefined} shape
   * @param {Point} at
   */
  #showTip(shape, at) {
    this.#tip.hidden = true;
    if (!shape?.tip) return;
    this.#tip.textContent = shape.tip;
    showAt(this.#tip, ...at);
  }
}

/** @type {(a: Frame, b: Frame) => boolean} */
const overlap = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];

/** @type {(shape: Shape | undefined) => number} */
const areaOf = (shape) => (shape ? (shape.frame[2] - shape.frame[0]) * (shape.frame[3] - shape.frame[1]) : 0);

/**
 * Returns the frame that holds some shapes.
 * @param {Iterable<Shape>} shapes
 * @returns {Frame}
 */
export function frameOf(shapes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { frame } of shapes) {
    left = Math.min(left, frame[0]);
    top = Math.min(top, frame[1]);
    right = Math.max(right, frame[2]);
    bottom = Math.max(bottom, frame[3]);
  }
  return left <= right ? [left, top, right, bottom] : [0, 0, 0, 0];
}
