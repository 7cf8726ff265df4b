// Paints the ground, the water, the trees and the void.

/** @import {Camera} from "./camera.js" */

export const VOID = "#04070a";
const GROUND = ["#1a2e23", "#1c3125", "#192c22", "#1d3327"];
const WATER = "#174a68";
const NEEDLES = ["#2c7350", "#276a4c", "#337d55"];
/** Below this many pixels a cell has only a colour. */
const DETAILED_CELL = 9;

// Shapes in a cell of side 1, around its middle.
const PINE = new Path2D("M0-.62.2-.28H.11L.33.03H.2L.44.36H-.44L-.2.03H-.33L-.11-.28H-.2z");
const PINE_SHADE = new Path2D("M0-.62.2-.28H.11L.33.03H.2L.44.36H.04z");
const GRASS = new Path2D("M-.07 0-.11-.1M0 0V-.14M.07 0 .11-.1");
const RIPPLE = new Path2D("M-.24 0q.08-.09.16 0t.16 0 .16 0");

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {string[]} map A string of letters for each row.
 */
export function paintTerrain(pen, camera, map) {
  pen.fillStyle = VOID;
  pen.fillRect(0, 0, camera.width, camera.height);
  const first = camera.cellAt(0, 0);
  const last = camera.cellAt(camera.width, camera.height + camera.cell);
  const origin = camera.pointOf({ row: 0, col: 0 });
  const layers = camera.cell < DETAILED_CELL ? [paintPlain] : [paintFloor, paintWater, paintDetail];
  for (const paint of layers) {
    for (let row = Math.max(0, first.row); row <= Math.min(last.row, map.length - 1); row++) {
      for (let col = Math.max(0, first.col); col <= Math.min(last.col, map[0].length - 1); col++) {
        pen.save();
        pen.translate(origin.x + col * camera.cell, origin.y + row * camera.cell);
        pen.scale(camera.cell, camera.cell);
        paint(pen, (down = 0, right = 0) => map[row + down]?.[col + right], noise(row, col));
        pen.restore();
      }
    }
  }
}

/**
 * @callback Painter Paints one cell, in a square of side 1 around the origin.
 * @param {CanvasRenderingContext2D} pen
 * @param {(down?: number, right?: number) => string | undefined} letter Of it, or a neighbour.
 * @param {number} chance From 0 to 1, and always the same for this cell.
 * @returns {void}
 */

/** @type {Painter} */
function paintPlain(pen, letter) {
  pen.fillStyle = { G: GROUND[0], T: "#245239", W: WATER }[letter() ?? ""] ?? VOID;
  pen.fillRect(-0.5, -0.5, 1.1, 1.1);
}

/** @type {Painter} */
function paintFloor(pen, letter, chance) {
  if (letter() === "0") return;
  pen.fillStyle = letter() === "T" ? "#13241b" : pick(GROUND, chance);
  pen.fillRect(-0.5, -0.5, 1.03, 1.03);
}

/** @type {Painter} */
function paintWater(pen, letter) {
  if (letter() !== "W") return;
  const bank = (/** @type {number} */ down, /** @type {number} */ right) =>
    letter(down, 0) === "W" || letter(0, right) === "W" ? 0 : 0.4;
  pen.fillStyle = WATER;
  pen.beginPath();
  pen.roundRect(-0.5, -0.5, 1.03, 1.03, [bank(-1, -1), bank(-1, 1), bank(1, 1), bank(1, -1)]);
  pen.fill();
}

/** @type {Painter} */
function paintDetail(pen, letter, chance) {
  const aside = ((chance * 97) % 1) - 0.5;
  pen.lineCap = "round";
  pen.lineWidth = 0.04;
  if (letter() === "T") {
    paintPine(pen, chance);
  } else if (letter() === "W") {
    pen.translate(aside * 0.2, (chance - 0.5) * 0.4);
    pen.strokeStyle = "#4a8fb3";
    pen.stroke(RIPPLE);
  } else if (letter() === "G" && chance < 0.22) {
    pen.translate(aside * 0.6, chance * 2 - 0.1);
    pen.strokeStyle = "#2e4d39";
    pen.stroke(GRASS);
  } else if (letter() === "0" && chance < 0.4) {
    pen.fillStyle = "#56648a";
    pen.fillRect(aside * 0.8, chance * 2 - 0.4, 0.05, 0.05);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} chance
 */
function paintPine(pen, chance) {
  const height = 0.9 + 0.2 * ((chance * 31) % 1);
  pen.fillStyle = "#0a1510";
  pen.beginPath();
  pen.ellipse(0.03, 0.39, 0.44, 0.1, 0, 0, 2 * Math.PI);
  pen.fill();
  pen.fillStyle = "#4a3526";
  pen.fillRect(-0.05, 0.3, 0.1, 0.16);
  pen.scale(1, height);
  pen.fillStyle = pick(NEEDLES, chance);
  pen.fill(PINE);
  pen.fillStyle = "#04140e66";
  pen.fill(PINE_SHADE);
}

/**
 * @param {string[]} colours
 * @param {number} chance
 */
function pick(colours, chance) {
  return colours[Math.floor(chance * 1000) % colours.length];
}

/**
 * @param {number} row
 * @param {number} col
 */
function noise(row, col) {
  return Math.abs(Math.sin(row * 127.1 + col * 311.7) * 43758.5453) % 1;
}
