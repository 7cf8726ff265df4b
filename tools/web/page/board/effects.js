// Draws what happens on the board: shots, deaths, the collapse and the cells that bots mark.

import { ITEMS } from "./items.js";
import { colourOf } from "./players.js";
import { VOID } from "./terrain.js";

/** @import {Collapse, Frame, Note, Position, Shot} from "../lib/types.js" */
/** @import {Camera} from "./camera.js" */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Shot} shot
 * @param {Frame} frame
 * @param {number} progress How far the tick has come, from 0 to 1.
 */
export function drawShot(pen, camera, shot, frame, progress) {
  const from = camera.pointOf(shot.from);
  const to = camera.pointOf(shot.to);
  const flown = Math.min(1, progress * 2.5 + 0.1);
  const colour = ITEMS[shot.weapon]?.colour ?? "#ffffff";
  const hit = shot.hit_seats.length > 0;
  const trail = pen.createLinearGradient(from.x, from.y, to.x, to.y);
  trail.addColorStop(0, `${colour}${hit ? "70" : "50"}`);
  trail.addColorStop(1, `${colour}${hit ? "ff" : "18"}`);
  pen.strokeStyle = trail;
  pen.lineCap = "round";
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(from.x + (to.x - from.x) * flown, from.y + (to.y - from.y) * flown);
  for (const [width, alpha] of [
    [0.36, 0.25],
    [0.1, 1],
  ]) {
    pen.lineWidth = Math.max(camera.cell * width, 1);
    pen.globalAlpha = alpha;
    pen.stroke();
  }
  if (flown < 1) return;
  for (const seat of shot.hit_seats) {
    drawSparks(pen, camera, frame.seats[seat].position, "#fff3c4", 0.5 + 0.25 * progress);
  }
}

/**
 * Rays around a cell.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Position} position
 * @param {string} colour
 * @param {number} reach In cells.
 */
export function drawSparks(pen, camera, position, colour, reach) {
  const { x, y } = camera.pointOf(position);
  const outer = Math.max(camera.cell, 10) * reach;
  pen.strokeStyle = colour;
  pen.lineCap = "round";
  pen.lineWidth = Math.max(camera.cell * 0.08, 1.2);
  pen.beginPath();
  for (let ray = 0; ray < 10; ray++) {
    const [across, down] = [Math.cos, Math.sin].map((axis) => axis((ray * Math.PI) / 5 + 0.3));
    pen.moveTo(x + across * outer * 0.68, y + down * outer * 0.68);
    pen.lineTo(x + across * outer, y + down * outer);
  }
  pen.stroke();
}

/**
 * A cross where each player died, which dims as the match goes on.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Frame} frame
 * @param {number} seat
 */
export function drawGrave(pen, camera, frame, seat) {
  const { position, death } = frame.seats[seat];
  if (!death) return;
  const { x, y } = camera.pointOf(position);
  const arm = Math.max(camera.cell * 0.2, 2);
  pen.globalAlpha = Math.max(0.35, 1 - (frame.tick - death.tick) / 40);
  pen.strokeStyle = colourOf(seat);
  pen.lineCap = "round";
  pen.lineWidth = arm * 0.5;
  pen.beginPath();
  for (const slant of [arm, -arm]) {
    pen.moveTo(x - arm, y - slant);
    pen.lineTo(x + arm, y + slant);
  }
  pen.stroke();
  pen.globalAlpha = 1;
}

/**
 * Outlines each cell that a note names as "@row,col".
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Note} note
 */
export function drawMarks(pen, camera, { seat, text }) {
  pen.strokeStyle = colourOf(seat);
  pen.fillStyle = `${colourOf(seat)}30`;
  pen.lineWidth = Math.max(camera.cell * 0.08, 1.5);
  for (const [, row, col] of text.matchAll(/@(\d+),(\d+)/g)) {
    const square = squareOf(camera, { row: Number(row), col: Number(col) }, 0);
    pen.fillRect(...square);
    pen.strokeRect(...square);
  }
}

/**
 * Covers the terrain that the collapse has taken.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Collapse} collapse
 */
export function drawCollapsed(pen, camera, collapse) {
  if (collapse.radius === 0) return;
  pen.fillStyle = VOID;
  pen.fillRect(...squareOf(camera, collapse.center, collapse.radius));
}

/**
 * Outlines the collapse, and dashes what its next expansion will take.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Collapse} collapse
 */
export function drawCollapseEdges(pen, camera, { center, radius }) {
  const next = squareOf(camera, center, radius + 1);
  const { colour } = ITEMS.V;
  pen.save();
  pen.fillStyle = `${colour}1c`;
  pen.fillRect(...next);
  pen.strokeStyle = colour;
  pen.lineCap = "butt";
  pen.lineWidth = Math.max(camera.cell * 0.06, 1);
  pen.setLineDash([pen.lineWidth * 4, pen.lineWidth * 4]);
  pen.strokeRect(...next);
  pen.setLineDash([]);
  pen.shadowColor = colour;
  pen.shadowBlur = camera.cell * 0.6;
  if (radius > 0) pen.strokeRect(...squareOf(camera, center, radius));
  pen.restore();
}

/**
 * The left, top, width and height of the cells within `radius` rows and columns of `center`.
 * @param {Camera} camera
 * @param {Position} center
 * @param {number} radius
 * @returns {[number, number, number, number]}
 */
export function squareOf(camera, center, radius) {
  const { x, y } = camera.pointOf(center);
  const side = (2 * radius + 1) * camera.cell;
  return [x - side / 2, y - side / 2, side, side];
}
