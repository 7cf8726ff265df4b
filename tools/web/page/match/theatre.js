import { Board } from "../board/board.js";
import { html } from "../lib/dom.js";
import { panel } from "../lib/parts.js";
import { controls, keyboard } from "./controls.js";
import { Playhead } from "./playhead.js";
import { killFeed, legend, outcome, standing } from "./readouts.js";
import { roster } from "./roster.js";
import { seatView } from "./seat_view.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {Frames} from "./frames.js" */

/**
 * A board that shows what a playhead does.
 * @param {Playhead} playhead
 * @param {AbortSignal} signal
 * @param {(seat: number | undefined) => void} [choose]
 */
export function boardOf(playhead, signal, choose) {
  const board = new Board(playhead.frames.lineup, signal, choose);
  board.element.append(outcome(playhead));
  playhead.addEventListener("draw", () => playhead.moment && board.show(playhead.moment));
  return board;
}

/**
 * A match with all its lists and controls. It opens at the tick and seat in the page's address, and
 * keeps that address current.
 * @param {Frames} frames
 * @param {Child} heading
 * @param {AbortSignal} signal
 */
export function theatre(frames, heading, signal) {
  const playhead = new Playhead(frames, signal);
  const board = boardOf(playhead, signal, (seat) => playhead.set({ seat }));
  const tick = numberInAddress("tick");
  playhead.set({ seat: numberInAddress("seat") });
  if (tick !== undefined && !frames.live) playhead.pauseAt(tick);
  keepAddress(playhead, signal);

  const element = html(
    "div",
    { class: "theatre" },
    html("header", {}, heading),
    html("div", { class: "state" }, standing(playhead)),
    html("div", { class: "stage" }, board.element, controls(playhead, board)),
    html("div", { class: "cast" }, panel("Players", { class: "grows" }, roster(playhead))),
    html(
      "div",
      { class: "notes" },
      seatView(playhead),
      panel("Kill feed", { class: "grows" }, killFeed(playhead)),
      panel("Legend", {}, legend(frames.lineup.settings.items), keyboard(playhead, board, signal)),
    ),
  );
  return { element, playhead };
}

/** @param {string} name */
function numberInAddress(name) {
  const text = new URLSearchParams(location.hash.split("?")[1]).get(name) ?? "";
  return /^\d+$/.test(text) ? Number(text) : undefined;
}

/**
 * @param {Playhead} playhead
 * @param {AbortSignal} signal
 */
function keepAddress(playhead, signal) {
  const [path] = (location.hash || "#/").split("?");
  let scheduled = false;
  const write = () => {
    scheduled = false;
    const query = new URLSearchParams();
    if (!playhead.playing) query.set("tick", String(playhead.tick));
    if (playhead.seat !== undefined) query.set("seat", String(playhead.seat));
    const hash = query.size ? `${path}?${query}` : path;
    if (!signal.aborted && hash !== location.hash) history.replaceState(null, "", hash);
  };
  playhead.addEventListener("change", () => {
    // Browsers refuse to rewrite the address more than a few times a second.
    if (!scheduled) setTimeout(write, 400);
    scheduled = true;
  });
}
