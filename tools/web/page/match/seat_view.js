import { itemIcon } from "../board/items.js";
import { html, refresh } from "../lib/dom.js";
import { badge, button } from "../lib/parts.js";
import { ReplayFrames } from "./frames.js";
import { fate, seatDisc, seatName, weaponOf } from "./seats.js";

/** @import {Death, Frame, View} from "../lib/types.js" */
/** @import {Playhead} from "./playhead.js" */

/** A longer run of one item in a bag is shown as one. */
const LONGEST_RUN = 3;

/**
 * What the chosen seat was sent, what it answered and what came of that. Hidden while none is chosen.
 * @param {Playhead} playhead
 * @param {number} season Where the players have pages; 0 for a file.
 */
export function seatView(playhead, season) {
  const { lineup } = playhead.frames;
  const body = html("div");
  const close = button("Whole board", () => playhead.set({ seat: undefined }));
  const element = html("section", { class: "panel seat-view", hidden: true }, body, close);
  /** @type {number | undefined} */
  let shown;
  playhead.addEventListener("change", () => {
    const { frame, seat } = playhead.moment ?? {};
    const isNew = seat !== shown;
    shown = seat;
    element.hidden = seat === undefined;
    if (!frame || seat === undefined) return;
    const { view, death } = frame.seats[seat];
    const note = frame.notes?.find((each) => each.seat === seat);
    const entries = [
      note && [html("dt", {}, "The bot's note"), html("dd", { class: "note" }, note.text)],
      turnOf(playhead, frame, seat),
    ];
    refresh(
      body,
      html("h2", {}, seatDisc(seat), seatName(lineup, seat, season)),
      death ? graveOf(playhead, death) : [viewOf(view), html("dl", { class: "chains" }, entries)],
    );
    // On a phone, the list in which the seat was chosen is a screen away.
    if (isNew) element.scrollIntoView({ block: "nearest" });
  });
  return element;
}

/**
 * @param {Playhead} playhead
 * @param {Death} death
 */
function graveOf(playhead, death) {
  const { lineup } = playhead.frames;
  return [
    html("p", {}, "Saw nothing: ", fate(death, lineup.seats), ` in tick ${death.tick}.`),
    button("Show that tick", () => playhead.showDeath(death)),
  ];
}

/** @param {View} view */
function viewOf({ hp, armor, facing, bag, left, center, right }) {
  const runs = bag.matchAll(new RegExp(`(.)\\1{${LONGEST_RUN},}|.`, "g"));
  const slots = [...runs].map(({ 0: run, index }) => {
    const last = run.length > 1 ? `–${index + run.length - 1}` : "";
    return html("span", {}, itemIcon(run[0]), html("small", {}, `s${index}${last}`));
  });
  const way = facing.replace("DIRECTION_", "").toLowerCase();
  return [
    html("p", {}, `${hp} HP · ${armor} armor · facing ${way}`),
    html("pre", { class: "lanes" }, `left   ${left}\ncenter ${center}\nright  ${right}`),
    html("p", { class: "slots" }, bag ? ["Bag", slots] : "The bag is empty."),
  ];
}

/**
 * A living seat's answer to a frame's view, or in the newest frame its answer to the one before.
 * @param {Playhead} playhead
 * @param {Frame} frame
 * @param {number} seat
 */
function turnOf({ frames, playing }, frame, seat) {
  const next = frames.at(frame.tick + 1);
  const after = next?.tick === frame.tick + 1 ? next : frame;
  if (after.tick === 0) return undefined;
  const tick = after.tick - 1;
  const { view, refusals, death } = after.seats[seat];
  const refused = Object.entries({
    late: refusals?.late,
    invalid: refusals?.invalid,
    "not the first": refusals?.not_first,
  }).map(([verdict, count]) => (count ? badge("bad", `✕ ${count} ${verdict}`) : undefined));
  const chain = view.last_chain ? html("code", {}, view.last_chain) : "none accepted";
  // Only the engine knows in which order the chains ran, and so whether this one did.
  const story = frames instanceof ReplayFrames && !playing ? frames.retelling(seat, tick) : [];
  const end = death && [fate(death, frames.lineup.seats), weaponOf(death, after)];
  return [
    html("dt", {}, `Chain sent in tick ${tick}`),
    html("dd", { class: "chain" }, chain, refused),
    end && html("dd", { class: "end" }, "✕ Then ", end),
    story.map((line) => html("dd", { class: "story" }, line)),
  ];
}
