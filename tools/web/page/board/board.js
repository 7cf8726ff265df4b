import { html } from "../lib/dom.js";
import { Camera } from "./camera.js";
import { drawScene } from "./scene.js";
import { paintTerrain } from "./terrain.js";

/** @import {Lineup} from "../lib/types.js" */
/** @import {Moment} from "./scene.js" */

const ZOOM_STEP = 1.6;
/** On cells of fewer pixels than this, a chosen player is hard to make out. */
const LEGIBLE_CELL = 22;
/** A press that moves further than this many pixels is a drag, not a click. */
const CLICK_SLACK = 5;

/** The board, as two canvases: the terrain, which is seldom painted, under all that moves. */
export class Board {
  #terrain = html("canvas", { "aria-hidden": "true" });
  #scene = html("canvas", {
    role: "img",
    "aria-label": "The board. The lists beside it say more.",
  });
  #paintedView = "";
  #lineup;
  #map;
  #camera;
  /** @type {Moment | undefined} */
  #moment;
  /** @type {number | undefined} How much it zoomed in by itself, while a seat is chosen. */
  #closedIn;

  /**
   * @param {Lineup} lineup
   * @param {AbortSignal} signal
   * @param {(seat: number | undefined) => void} [choose] Makes it respond to the pointer.
   */
  constructor(lineup, signal, choose) {
    this.#lineup = lineup;
    this.#map = lineup.settings.map.trim().split("\n");
    this.#camera = new Camera(this.#map.length, this.#map[0].length);
    this.element = html("div", { class: "board" }, this.#terrain, this.#scene);
    if (choose) this.#listen(choose);
    const observer = new ResizeObserver(([{ contentRect }]) => this.#resize(contentRect));
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** @param {Moment} moment */
  show(moment) {
    this.#moment = moment;
    this.#follow();
    this.#draw();
  }

  /** @param {number} steps Inwards; negative for outwards. */
  zoom(steps) {
    this.#camera.zoomBy(ZOOM_STEP ** steps);
    this.#follow();
    this.#draw();
  }

  #follow() {
    const { frame, seat } = this.#moment ?? {};
    const camera = this.#camera;
    if (!frame || camera.width === 0) return;
    if (seat === undefined) {
      if (this.#closedIn) camera.zoomBy(1 / this.#closedIn);
      this.#closedIn = undefined;
    } else {
      if (!this.#closedIn)
        camera.zoomBy((this.#closedIn = Math.max(LEGIBLE_CELL / camera.cell, 1)));
      camera.keepInView(frame.seats[seat].position);
    }
    this.element.classList.toggle("zoomed", camera.zoomed);
  }

  /** @param {DOMRectReadOnly} size */
  #resize({ width, height }) {
    this.#camera.resize(width, height);
    for (const canvas of [this.#terrain, this.#scene]) {
      canvas.width = width * devicePixelRatio;
      canvas.height = height * devicePixelRatio;
    }
    this.#paintedView = "";
    this.#follow();
    this.#draw();
  }

  #draw() {
    const camera = this.#camera;
    if (!this.#moment || camera.width === 0) return;
    if (this.#paintedView !== camera.key) paintTerrain(cleared(this.#terrain), camera, this.#map);
    this.#paintedView = camera.key;
    drawScene(cleared(this.#scene), camera, this.#lineup, this.#moment);
  }

  /** @param {(seat: number | undefined) => void} choose */
  #listen(choose) {
    let dragged = 0;
    this.#scene.addEventListener("pointerdown", () => (dragged = 0));
    this.#scene.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (buttons !== 1) return;
      dragged += Math.hypot(movementX, movementY);
      this.#camera.panBy(movementX, movementY);
      this.#draw();
    });
    this.#scene.addEventListener("click", ({ offsetX, offsetY }) => {
      if (dragged <= CLICK_SLACK) choose(this.#seatNear(offsetX, offsetY));
    });
  }

  /**
   * The living player nearest to a point, if any is within a finger's reach.
   * @param {number} x
   * @param {number} y
   */
  #seatNear(x, y) {
    const distances = (this.#moment?.frame.seats ?? []).map(({ position, death }) => {
      const point = this.#camera.pointOf(position);
      return death ? Infinity : Math.hypot(point.x - x, point.y - y);
    });
    const nearest = Math.min(...distances);
    return nearest <= Math.max(this.#camera.cell, 20) ? distances.indexOf(nearest) : undefined;
  }
}

/**
 * A pen that draws in CSS pixels on an emptied canvas.
 * @param {HTMLCanvasElement} canvas
 */
function cleared(canvas) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}
