import { Board } from "../board/board.js";
import { addressWriter, numberInAddress } from "../lib/address.js";
import { html } from "../lib/dom.js";
import { panel } from "../lib/parts.js";
import { controls, keyboard } from "./controls.js";
import { Playhead, SPEEDS } from "./playhead.js";
import { hindrance, killFeed, legend, outcome, standing } from "./readouts.js";
import { roster } from "./roster.js";
import { seatView } from "./seat_view.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {Frames} from "./frames.js" */

/**
 * A board that shows what a playhead does.
 * @param {Playhead} playhead
 * @param {Child} result What a replay ends with.
 * @param {AbortSignal} signal
 * @param {(seat: number | undefined) => void} [choose]
 */
export function boardOf(playhead, result, signal, choose) {
  const board = new Board(playhead.frames.lineup, signal, choose);
  board.element.append(outcome(playhead, result));
  playhead.addEventListener("draw", () => playhead.moment && board.show(playhead.moment));
  return board;
}

/**
 * A match with all its lists and controls. It opens at the tick and seat in the page's address, and
 * keeps that address current.
 * @param {Frames} frames
 * @param {object} about
 * @param {Child} about.heading
 * @param {Child} [about.result] What a replay ends with.
 * @param {number} [about.season] Where the players have pages.
 * @param {AbortSignal} signal
 */
export function theatre(frames, { heading, result, season = 0 }, signal) {
  const playhead = new Playhead(frames, signal);
  const board = boardOf(playhead, result, signal, (seat) => playhead.set({ seat }));
  keepAddress(playhead, signal);
  const deaths = killFeed(playhead, (death) => playhead.showDeath(death));

  const element = html(
    "div",
    { class: "theatre" },
    html("header", {}, heading),
    html("div", { class: "state" }, standing(playhead), hindrance(playhead)),
    html("div", { class: "stage" }, board.element, controls(playhead, board)),
    html("div", { class: "cast" }, panel("Players", { class: "grows" }, roster(playhead))),
    html(
      "div",
      { class: "notes" },
      seatView(playhead, season),
      panel("Kill feed", { class: "grows" }, deaths),
      panel("Legend", {}, legend(frames.lineup.settings.items), keyboard(playhead, board, signal)),
    ),
  );
  return { element, playhead };
}

/**
 * An address with a tick is paused there, unless it has a speed too.
 * @param {Playhead} playhead
 * @param {AbortSignal} signal
 */
function keepAddress(playhead, signal) {
  const { live } = playhead.frames;
  const [tick, speed, seat] = ["tick", "speed", "seat"].map(numberInAddress);
  playhead.set({ seat });
  if (tick !== undefined) playhead.goTo(tick);
  if (speed && SPEEDS.includes(speed) && !live) playhead.set({ speed, playing: true });

  const writeAddress = addressWriter(signal);
  let scheduled = false;
  const write = () => {
    scheduled = false;
    const { awaited, playing, speed, seat } = playhead;
    const tick = awaited ?? (live && playing ? undefined : playhead.tick);
    writeAddress({ tick, speed: playing && !live ? speed : undefined, seat });
  };
  playhead.addEventListener("change", () => {
    // Browsers refuse to rewrite the address more than a few times a second.
    if (!scheduled) setTimeout(write, 400);
    scheduled = true;
  });
}
