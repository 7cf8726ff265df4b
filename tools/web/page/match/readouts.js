// What is written around the board: how the match stands, who killed whom, and the legend.

import { itemIcon, ITEMS } from "../board/items.js";
import { fill, html, nameOf, refresh } from "../lib/dom.js";
import { empty, stat } from "../lib/parts.js";
import { counted, sentence } from "../lib/words.js";
import { ReplayFrames } from "./frames.js";
import { fate } from "./seats.js";

/** @import {Frame, ItemSettings} from "../lib/types.js" */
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
  frames.addEventListener("change", () => {
    if (!(frames instanceof ReplayFrames) || !frames.failure) return;
    element.after(html("p", { class: "problem", role: "alert" }, sentence(frames.failure)));
  });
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
 */
export function killFeed(playhead) {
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
        const words = html("span", {}, nameOf(seats[death.seat].name), " ", fate(death, seats));
        return html("li", {}, html("span", { class: "when" }, death.tick), words);
      });
    fill(element, shown ? html("ol", { class: "feed" }, lines) : empty("Nobody has died yet."));
  });
  return element;
}

/**
 * Who scored most, over the board of a replay's last frame.
 * @param {Playhead} playhead
 */
export function outcome(playhead) {
  const { frames } = playhead;
  const element = html("p", { class: "outcome", hidden: true });
  playhead.addEventListener("change", () => {
    const { frame, seat } = playhead.moment ?? {};
    element.hidden = frames.live || frame?.tick !== frames.last || seat !== undefined;
    if (!frame || element.hidden) return;
    const best = Math.max(...frame.seats.map(({ score }) => score));
    const leaders = frames.lineup.seats.filter((_, seat) => frame.seats[seat].score === best);
    const who = leaders.length === 1 ? nameOf(leaders[0].name) : `${leaders.length} players`;
    const verdict = [who, ` came out on top, with ${counted(best, "point")}`];
    refresh(element, best > 0 ? verdict : "Nobody carried a flag out");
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
