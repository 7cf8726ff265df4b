// What is written around the board: how the match stands, who killed whom, and the legend.

import { itemIcon, ITEMS } from "../board/items.js";
import { html, refresh } from "../lib/dom.js";
import { button, empty, stat } from "../lib/parts.js";
import { sentence } from "../lib/words.js";
import { ReplayFrames } from "./frames.js";
import { distinctName, fate } from "./seats.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {Death, Frame, ItemSettings} from "../lib/types.js" */
/** @import {Playhead} from "./playhead.js" */

/** @param {Playhead} playhead */
export function standing(playhead) {
  const { frames } = playhead;
  const element = html("dl", { class: "standing" });
  playhead.addEventListener("change", () => {
    const { frame } = playhead.moment ?? {};
    if (!frame) return;
    const alive = frame.seats.filter((seat) => !seat.death).length;
    const ticks = frames.live ? frames.lineup.settings.ticks : frames.last;
    refresh(
      element,
      stat("Tick", html("span", { "data-tick": frame.tick }, frame.tick), `of ${ticks}`),
      stat("Alive", alive, `of ${frame.seats.length}`),
      collapseOf(frame, ticks),
    );
  });
  return element;
}

/**
 * Why what was asked for is not shown.
 * @param {Playhead} playhead
 */
export function hindrance(playhead) {
  const { frames } = playhead;
  const element = html("p", { class: "problem", role: "alert" });
  const words = () => {
    const { awaited } = playhead;
    if (frames instanceof ReplayFrames) return frames.failure ? sentence(frames.failure) : null;
    if (awaited === undefined || frames.last < 0) return null;
    if (awaited > frames.last) return `Tick ${awaited} is still to come. This will pause there.`;
    return `Tick ${awaited} has gone by. It will be shown when the match ends.`;
  };
  for (const source of [playhead, frames]) {
    source.addEventListener("change", () => refresh(element, words()));
  }
  return element;
}

/**
 * @param {Frame} frame
 * @param {number} ticks How many the match has.
 */
function collapseOf({ collapse, tick }, ticks) {
  if (!collapse) return stat("Collapse", "–", "not begun");
  if (collapse.next_tick >= ticks) return stat("Collapse", "–", "grows no more");
  const left = collapse.next_tick + 1 - tick;
  return stat("Collapse in", [itemIcon("V"), left], left === 1 ? "tick" : "ticks");
}

/**
 * Every death so far, the latest first.
 * @param {Playhead} playhead
 * @param {(death: Death) => void} [choose] Makes each a button.
 */
export function killFeed(playhead, choose) {
  const { seats } = playhead.frames.lineup;
  const element = html("div", { class: "kill-feed" });
  let shown = -1;
  playhead.addEventListener("change", () => {
    const deaths = playhead.moment?.frame.seats.flatMap(({ death }) => death ?? []) ?? [];
    if (deaths.length === shown) return;
    shown = deaths.length;
    const lines = deaths
      .sort((a, b) => b.tick - a.tick)
      .map((death) => {
        const words = html("span", {}, distinctName(seats, death.seat), " ", fate(death, seats));
        const line = [html("span", { class: "when" }, death.tick), words];
        const item = choose ? button(line, () => choose(death)) : line;
        return html("li", { "data-key": death.seat }, item);
      });
    refresh(element, shown ? html("ol", { class: "feed" }, lines) : empty("Nobody has died yet."));
  });
  return element;
}

/**
 * What came of the match, over the board of a replay's last frame.
 * @param {Playhead} playhead
 * @param {Child} result
 */
export function outcome(playhead, result) {
  const { frames } = playhead;
  const element = html("p", { class: "outcome", hidden: true }, result);
  playhead.addEventListener("change", () => {
    const { frame, seat } = playhead.moment ?? {};
    element.hidden = frames.live || frame?.tick !== frames.last || seat !== undefined;
  });
  return element;
}

/** @param {ItemSettings} settings */
export function legend(settings) {
  const lines = Object.entries(ITEMS).map(([letter, { name, effect }]) => {
    const words = [
      html("b", {}, name),
      html("code", {}, letter),
      html("span", {}, effect(settings)),
    ];
    return html("li", {}, itemIcon(letter), words);
  });
  return html("ul", { class: "legend" }, lines);
}
