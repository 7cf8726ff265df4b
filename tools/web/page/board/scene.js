// Draws a frame over the terrain: all of it, or only what one seat saw.

import {
  drawCollapsed,
  drawCollapseEdges,
  drawGrave,
  drawMarks,
  drawShot,
  drawSparks,
  squareOf,
} from "./effects.js";
import { drawItem, ITEMS } from "./items.js";
import { colourOf, drawNames, drawPlayer, drawStranger, FORWARD, poseBetween } from "./players.js";

/** @import {Frame, Lineup, Position, SeatFrame} from "../lib/types.js" */
/** @import {Camera} from "./camera.js" */

/**
 * @typedef {object} Moment
 * @property {Frame} frame
 * @property {Frame} before The frame that players are moving from.
 * @property {number} progress How far they have come, from 0 to 1.
 * @property {number | undefined} seat Whose view to show, in place of the whole board.
 */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Lineup} lineup
 * @param {Moment} moment
 */
export function drawScene(pen, camera, lineup, moment) {
  const { frame, before, progress, seat: chosen } = moment;
  pen.textBaseline = "middle";
  if (frame.collapse) drawCollapsed(pen, camera, frame.collapse);
  if (chosen === undefined) drawBoard(pen, camera, moment);
  else drawView(pen, camera, frame, chosen);
  for (const note of frame.notes ?? []) {
    if ((chosen ?? note.seat) === note.seat) drawMarks(pen, camera, note);
  }

  const figures = frame.seats.flatMap((state, seat) => {
    if (state.death || (chosen ?? seat) !== seat || !camera.shows(state.position)) return [];
    // A view belongs to one cell, so its player does not glide.
    const pose = poseBetween(
      camera,
      before.seats[seat],
      state,
      chosen === undefined ? progress : 1,
    );
    return [{ seat, state, name: lineup.seats[seat].name, ...pose }];
  });
  for (const figure of figures) drawPlayer(pen, figure, camera.cell, lineup.settings.player.hp);
  if (chosen === undefined) drawNames(pen, figures, camera);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Moment} moment
 */
function drawBoard(pen, camera, { frame, progress }) {
  if (frame.collapse) drawCollapseEdges(pen, camera, frame.collapse);
  frame.seats.forEach((_, seat) => drawGrave(pen, camera, frame, seat));
  for (const { position, letter } of frame.items) drawItemOnCell(pen, camera, position, letter);
  for (const shot of frame.shots) drawShot(pen, camera, shot, frame, progress);
  for (const { seat } of frame.deaths) {
    drawSparks(pen, camera, frame.seats[seat].position, colourOf(seat), 0.6 + 0.7 * progress);
  }
}

/**
 * Fogs all but a seat's three lanes, and fills those from the letters that the seat was sent.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Frame} frame
 * @param {number} seat
 */
function drawView(pen, camera, frame, seat) {
  const seen = cellsSeen(frame.seats[seat]);
  const lanes = new Path2D();
  for (const { position } of seen) lanes.rect(...squareOf(camera, position, 0));
  const fog = new Path2D(lanes);
  fog.rect(0, 0, camera.width, camera.height);
  pen.fillStyle = "#030608e0";
  pen.fill(fog, "evenodd");
  pen.fillStyle = "#ffe9b01c";
  pen.fill(lanes);
  pen.strokeStyle = "#ffe9b028";
  pen.lineWidth = 1;
  pen.stroke(lanes);
  for (const { position, letter } of seen) {
    const { x, y } = camera.pointOf(position);
    if (letter === "E") drawStranger(pen, x, y, camera.cell);
    else if (letter in ITEMS) drawItemOnCell(pen, camera, position, letter);
  }
  drawGrave(pen, camera, frame, seat);
}

/**
 * Lays a view's lanes out on the board.
 * @param {SeatFrame} state
 */
function cellsSeen({ position, view }) {
  const forward = FORWARD[view.facing];
  return [view.left, view.center, view.right].flatMap((lane, index) =>
    [...lane].map((letter, distance) => ({
      letter,
      position: {
        row: position.row + forward.row * distance + forward.col * (index - 1),
        col: position.col + forward.col * distance - forward.row * (index - 1),
      },
    })),
  );
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Position} position
 * @param {string} letter
 */
function drawItemOnCell(pen, camera, position, letter) {
  if (!camera.shows(position)) return;
  const { x, y } = camera.pointOf(position);
  drawItem(pen, letter, x, y, Math.max(camera.cell * 0.72, 5));
}
