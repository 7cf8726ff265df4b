import { itemIcon } from "../board/items.js";
import { html, nameOf, refresh } from "../lib/dom.js";
import { badge, button } from "../lib/parts.js";
import { fate, seatDisc } from "./seats.js";

/** @import {SeatFrame, View} from "../lib/types.js" */
/** @import {Playhead} from "./playhead.js" */

const MOST_SLOTS_SHOWN = 60;

/**
 * What the chosen seat was sent, and what became of its chains. Hidden while none is chosen.
 * @param {Playhead} playhead
 */
export function seatView(playhead) {
  const { seats } = playhead.frames.lineup;
  const body = html("div");
  const close = button("Whole board", () => playhead.set({ seat: undefined }));
  const element = html("section", { class: "panel seat-view", hidden: true }, body, close);
  playhead.addEventListener("change", () => {
    const { frame, seat } = playhead.moment ?? {};
    element.hidden = seat === undefined;
    if (!frame || seat === undefined) return;
    const state = frame.seats[seat];
    const next = playhead.frames.at(frame.tick + 1);
    refresh(
      body,
      html("h2", {}, seatDisc(seat), nameOf(seats[seat].name)),
      state.death
        ? html("p", {}, "Saw nothing: ", fate(state.death, seats), ` in tick ${state.death.tick}.`)
        : viewOf(state.view),
      html(
        "dl",
        { class: "chains" },
        frame.tick > 0 && chainOf(frame.tick - 1, state),
        next?.tick === frame.tick + 1 && chainOf(frame.tick, next.seats[seat]),
      ),
    );
  });
  return element;
}

/** @param {View} view */
function viewOf({ hp, armor, facing, bag, left, center, right }) {
  const slots = [...bag.slice(0, MOST_SLOTS_SHOWN)].map((letter, slot) =>
    html("span", {}, itemIcon(letter), html("small", {}, `s${slot}`)),
  );
  const more = bag.length > MOST_SLOTS_SHOWN && `and ${bag.length - MOST_SLOTS_SHOWN} more`;
  const way = facing.replace("DIRECTION_", "").toLowerCase();
  return [
    html("p", {}, `${hp} HP · ${armor} armor · facing ${way}`),
    html("pre", { class: "lanes" }, `left   ${left}\ncenter ${center}\nright  ${right}`),
    html("p", { class: "slots" }, bag ? ["Bag", slots, more] : "The bag is empty."),
  ];
}

/**
 * A seat's chain in one tick, with the verdicts.
 * @param {number} tick
 * @param {SeatFrame} after The seat in the frame that followed.
 */
function chainOf(tick, { view, refusals, death }) {
  if (death && death.tick < tick) return undefined;
  const refused = Object.entries({
    late: refusals?.late,
    invalid: refusals?.invalid,
    "not the first": refusals?.not_first,
  }).map(([verdict, count]) => (count ? badge("bad", `✕ ${count} ${verdict}`) : undefined));
  const accepted = [html("code", {}, view.last_chain), badge("good", "✓ accepted")];
  return [
    html("dt", {}, `Chain, tick ${tick}`),
    html("dd", {}, view.last_chain ? accepted : html("span", {}, "none accepted"), refused),
  ];
}
