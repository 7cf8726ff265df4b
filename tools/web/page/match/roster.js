import { html, refresh } from "../lib/dom.js";
import { button } from "../lib/parts.js";
import { counted } from "../lib/words.js";
import { bagSummary, seatDisc, seatName } from "./seats.js";

/** @import {Frame, SeatFrame} from "../lib/types.js" */
/** @import {Playhead} from "./playhead.js" */

/** With more seats than this, the list has a search. */
const FEW_SEATS = 12;

/**
 * Every seat with its HP, bag and score, the leaders first. Pressing one shows what it saw.
 * @param {Playhead} playhead
 */
export function roster(playhead) {
  const { seats } = playhead.frames.lineup;
  const rows = seats.map((_, seat) => new Row(playhead, seat));
  const list = html("div", { class: "roster" });
  let isPointedAt = false;
  const sort = () => {
    // A row that moved from under the pointer would give its click to another.
    if (isPointedAt && list.hasChildNodes()) return;
    const states = playhead.moment?.frame.seats ?? [];
    const ranked = [...states.keys()].sort((a, b) => worth(states[b]) - worth(states[a]));
    const order = ranked.map((seat) => rows[seat].element);
    if (order.every((row, place) => list.children[place] === row)) return;
    const focused = order.find((row) => row === document.activeElement);
    list.replaceChildren(...order);
    focused?.focus({ preventScroll: true });
  };
  list.addEventListener("pointerenter", () => (isPointedAt = true));
  list.addEventListener("pointerleave", () => {
    isPointedAt = false;
    // A finger leaves before its click is delivered, and this sorts only after it.
    playhead.set({});
  });
  playhead.addEventListener("change", () => {
    for (const row of rows) if (playhead.moment) row.show(playhead.moment.frame, playhead.seat);
    sort();
  });

  const input = () => {
    const wanted = searchKey(search.value);
    seats.forEach(({ name }, seat) => {
      rows[seat].element.hidden = !searchKey(name).includes(wanted) && String(seat) !== wanted;
    });
  };
  const label = "Find a name or a seat";
  const search = html("input", { type: "search", placeholder: label, "aria-label": label, input });
  return [seats.length > FEW_SEATS && search, list];
}

/** @param {string} text */
function searchKey(text) {
  return text.trim().normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * The living go by score, and the dead after them by how long they lasted.
 * @param {SeatFrame} state
 */
function worth({ death, score }) {
  return death ? -1 / (death.tick + 1) : score;
}

/** It is drawn only when it changes, since there may be 200 of them in each of 50 frames a second. */
class Row {
  #shown = "";
  #lineup;
  #seat;

  /**
   * @param {Playhead} playhead
   * @param {number} seat
   */
  constructor(playhead, seat) {
    this.#lineup = playhead.frames.lineup;
    this.#seat = seat;
    const choose = () => {
      const death = playhead.moment?.frame.seats[seat].death;
      if (death) playhead.showDeath(death);
      else playhead.set({ seat: playhead.seat === seat ? undefined : seat });
    };
    this.element = button([], choose, { "data-seat": seat });
  }

  /**
   * @param {Frame} frame
   * @param {number | undefined} chosen
   */
  show({ seats, notes }, chosen) {
    const seat = this.#seat;
    const { view, score, kills, death } = seats[seat];
    const noted = notes?.some((note) => note.seat === seat);
    const shown = [view.hp, view.bag, kills, death?.tick, noted, seat === chosen].join();
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.element.ariaPressed = String(seat === chosen);
    this.element.classList.toggle("dead", Boolean(death));
    const details = [
      html("span", {}, death ? `died in tick ${death.tick}` : `${view.hp} HP`),
      kills > 0 && html("span", {}, counted(kills, "kill")),
      noted && html("span", {}, "has a note"),
      bagSummary(view.bag),
    ];
    refresh(
      this.element,
      seatDisc(seat),
      seatName(this.#lineup, seat),
      html("span", { class: "details" }, details),
      html("span", { class: "score" }, death ? "✕" : score),
    );
  }
}
