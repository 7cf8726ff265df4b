// Draws players: a numbered disc that points the way they face, their HP, and their name.

import { drawItem } from "./items.js";

/** @import {Position, SeatFrame} from "../lib/types.js" */
/** @import {Camera} from "./camera.js" */

const COLOURS = [
  ...["#ffb454", "#6fd3ff", "#ff8fc7", "#b6ec6c", "#c5a8ff"],
  ...["#5fe8c5", "#ff9078", "#f3ec8a", "#96b1ff", "#e9e2d6"],
];
const INK = "#07100d";
const LONGEST_LABEL = 14;
const POINTER = new Path2D("M1.62 0 .68.74A1 1 0 1 1 .68-.74z");

/**
 * One cell forward.
 * @type {Record<string, Position>}
 */
export const FORWARD = {
  DIRECTION_UP: { row: -1, col: 0 },
  DIRECTION_RIGHT: { row: 0, col: 1 },
  DIRECTION_DOWN: { row: 1, col: 0 },
  DIRECTION_LEFT: { row: 0, col: -1 },
};

/** @param {number} seat */
export function colourOf(seat) {
  return COLOURS[seat % COLOURS.length];
}

/** @typedef {{seat: number, name: string, state: SeatFrame, x: number, y: number, angle: number}} Figure */

/**
 * Where a player is on their way from one frame to the next.
 * @param {Camera} camera
 * @param {SeatFrame} before
 * @param {SeatFrame} after
 * @param {number} progress From 0 to 1.
 */
export function poseBetween(camera, before, after, progress) {
  const eased = progress * progress * (3 - 2 * progress);
  const [from, to] = [before, after].map(({ position }) => camera.pointOf(position));
  const [start, end] = [before, after].map(({ view }) => {
    const { row, col } = FORWARD[view.facing];
    return Math.atan2(row, col);
  });
  const shortestTurn = Math.atan2(Math.sin(end - start), Math.cos(end - start));
  return {
    x: from.x + (to.x - from.x) * eased,
    y: from.y + (to.y - from.y) * eased,
    angle: start + shortestTurn * eased,
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure} figure
 * @param {number} cell
 * @param {number} fullHp
 */
export function drawPlayer(pen, { seat, state, x, y, angle }, cell, fullHp) {
  const radius = radiusOf(cell);
  const lantern = pen.createRadialGradient(x, y, radius, x, y, radius * 4);
  lantern.addColorStop(0, `${colourOf(seat)}38`);
  lantern.addColorStop(1, `${colourOf(seat)}00`);
  pen.fillStyle = lantern;
  pen.fillRect(x - radius * 4, y - radius * 4, radius * 8, radius * 8);

  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(radius, radius);
  pen.lineWidth = 0.3;
  pen.lineJoin = "round";
  pen.strokeStyle = INK;
  pen.stroke(POINTER);
  pen.fillStyle = colourOf(seat);
  pen.fill(POINTER);
  pen.restore();

  if (radius >= 6) writeOnDisc(pen, String(seat), x, y, radius);
  const clearance = state.view.facing === "DIRECTION_DOWN" ? 1.75 : 1.3;
  drawHp(pen, x, y + radius * clearance, radius, state.view.hp / fullHp);
}

/**
 * Another player as a view shows them: with no name, facing or HP.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} cell
 */
export function drawStranger(pen, x, y, cell) {
  pen.fillStyle = "#ff7a66";
  pen.beginPath();
  pen.arc(x, y, radiusOf(cell), 0, 2 * Math.PI);
  pen.fill();
  writeOnDisc(pen, "?", x, y, radiusOf(cell));
}

/**
 * Names the players, best score first. A name goes above or below, and is left out where it would
 * cover a player or another name.
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure[]} figures
 * @param {Camera} camera
 */
export function drawNames(pen, figures, camera) {
  const size = Math.min(Math.max(camera.cell * 0.44, 9), 26);
  const reach = radiusOf(camera.cell);
  const taken = figures.map(({ x, y }) => new DOMRect(x - reach, y - reach, 2 * reach, 2 * reach));
  pen.font = `600 ${size}px Inter, system-ui, sans-serif`;
  pen.textAlign = "left";
  for (const { seat, name, state, x, y } of [...figures].sort(byScore)) {
    const label = shortened(name) + (state.score > 0 ? `  ${state.score}` : "");
    const flag = state.score > 0 ? size : 0;
    const width = pen.measureText(label).width + flag + size * 0.7;
    const left = Math.min(Math.max(x - width / 2, 0), camera.width - width);
    const box = [y - reach * 1.7 - size * 1.4, y + reach * 2.3]
      .map((top) => new DOMRect(left, top, width, size * 1.4))
      .find((place) => place.top >= 0 && !taken.some((other) => overlap(place, other)));
    if (!box) continue;
    taken.push(box);
    const middle = box.top + box.height / 2;
    pen.fillStyle = "#050a09c0";
    pen.beginPath();
    pen.roundRect(box.left, box.top, box.width, box.height, size * 0.35);
    pen.fill();
    pen.fillStyle = colourOf(seat);
    pen.fillText(label, box.left + size * 0.35, middle + size * 0.05);
    if (flag) drawItem(pen, "F", box.right - size * 0.7, middle, size * 0.9);
  }
}

/** @param {number} cell */
function radiusOf(cell) {
  return Math.max(cell * 0.37, 3.5);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function writeOnDisc(pen, text, x, y, radius) {
  pen.font = `800 ${radius * (text.length > 2 ? 0.85 : 1.15)}px Inter, system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.fillStyle = INK;
  pen.fillText(text, x, y + radius * 0.06);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} top
 * @param {number} radius
 * @param {number} share Of the HP that a player starts with.
 */
function drawHp(pen, x, top, radius, share) {
  const [width, height] = [radius * 2.2, Math.max(radius * 0.26, 1.5)];
  pen.fillStyle = INK;
  pen.fillRect(x - width / 2 - 1, top - 1, width + 2, height + 2);
  pen.fillStyle = share > 0.4 ? "#8fe6a1" : "#ff7a66";
  pen.fillRect(x - width / 2, top, width * Math.min(share, 1), height);
}

/** @param {string} name */
function shortened(name) {
  const characters = [...name];
  if (characters.length <= LONGEST_LABEL) return name;
  return `${characters.slice(0, LONGEST_LABEL - 1).join("")}…`;
}

/**
 * @param {Figure} a
 * @param {Figure} b
 */
function byScore(a, b) {
  return b.state.score - a.state.score;
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
