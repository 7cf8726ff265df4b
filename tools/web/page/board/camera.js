/** @import {Position} from "../lib/types.js" */

const LARGEST_CELL = 96;

/** Which part of the board is in view, and where on the canvas a cell lies. */
export class Camera {
  width = 0;
  height = 0;
  /** The side of a cell, in CSS pixels. */
  cell = 1;
  #left = 0;
  #top = 0;
  #zoom = 1;
  #rows;
  #cols;
  /** @type {Position} */
  #center;

  /**
   * @param {number} rows
   * @param {number} cols
   */
  constructor(rows, cols) {
    this.#rows = rows;
    this.#cols = cols;
    this.#center = { row: rows / 2, col: cols / 2 };
  }

  get zoomed() {
    return this.#zoom > 1.001;
  }

  /** Changes whenever the view does. */
  get key() {
    return [this.width, this.height, this.cell, this.#left, this.#top].join();
  }

  /**
   * The middle of a cell.
   * @param {Position} position
   */
  pointOf({ row, col }) {
    return { x: this.#left + (col + 0.5) * this.cell, y: this.#top + (row + 0.5) * this.cell };
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Position}
   */
  cellAt(x, y) {
    const row = Math.floor((y - this.#top) / this.cell);
    return { row, col: Math.floor((x - this.#left) / this.cell) };
  }

  /**
   * @param {Position} position
   * @param {number} inset How many pixels from the edge it must be.
   */
  shows(position, inset = -this.cell) {
    const { x, y } = this.pointOf(position);
    return x >= inset && y >= inset && x <= this.width - inset && y <= this.height - inset;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.width = width;
    this.height = height;
    this.#place();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    const zoom = Math.min(this.#zoom * factor, LARGEST_CELL / this.#fittedCell());
    this.#zoom = Math.max(1, zoom);
    this.#place();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  panBy(x, y) {
    const { row, col } = this.#center;
    this.#center = { row: row - y / this.cell, col: col - x / this.cell };
    this.#place();
  }

  /**
   * Centres on a cell that is near the edge of the view, or beyond it.
   * @param {Position} position
   */
  keepInView(position) {
    if (this.shows(position, Math.min(this.width, this.height) / 4)) return;
    this.#center = { row: position.row + 0.5, col: position.col + 0.5 };
    this.#place();
  }

  #fittedCell() {
    return Math.min(this.width / this.#cols, this.height / this.#rows) || 1;
  }

  #place() {
    this.cell = this.#fittedCell() * this.#zoom;
    const row = within(this.#center.row, this.#rows, this.height / this.cell);
    const col = within(this.#center.col, this.#cols, this.width / this.cell);
    this.#center = { row, col };
    this.#left = this.width / 2 - col * this.cell;
    this.#top = this.height / 2 - row * this.cell;
  }
}

/**
 * The nearest centre from which a view of `seen` cells stays on a board of `length`.
 * @param {number} center
 * @param {number} length
 * @param {number} seen
 */
function within(center, length, seen) {
  if (seen >= length) return length / 2;
  return Math.min(Math.max(center, seen / 2), length - seen / 2);
}
