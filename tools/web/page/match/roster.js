import { fill, html, nameOf } from "../lib/dom.js";
import { button } from "../lib/parts.js";
import { counted } from "../lib/words.js";
import { bagSummary, seatDisc } from "./seats.js";

/** @import {SeatFrame} from "../lib/types.js" */
/** @import {Playhead} from "./playhead.js" */

/**
 * Every seat with its HP, bag and score, the leaders first. Pressing one shows what it saw.
 * @param {Playhead} playhead
 */
export function roster(playhead) {
  const rows = playhead.frames.lineup.seats.map((_, seat) => new Row(playhead, seat));
  const list = html("div", { class: "roster" });
  playhead.addEventListener("change", () => {
    const states = playhead.moment?.frame.seats ?? [];
    states.forEach((state, seat) => rows[seat].show(state, seat === playhead.seat));
    const ranked = [...states.keys()].sort((a, b) => worth(states[b]) - worth(states[a]));
    const order = ranked.map((seat) => rows[seat].element);
    if (order.every((row, place) => list.children[place] === row)) return;
    const focused = order.find((row) => row === document.activeElement);
    fill(list, order);
    focused?.focus({ preventScroll: true });
  });
  return list;
}

/**
 * The living go by score, and the dead after them by how long they lasted.
 * @param {SeatFrame} state
 */
function worth({ death, score }) {
  return death ? -1 / (death.tick + 1) : score;
}

class Row {
  #details = html("span", { class: "details" });
  #score = html("span", { class: "score" });
  #shown = "";

  /**
   * @param {Playhead} playhead
   * @param {number} seat
   */
  constructor(playhead, seat) {
    const name = nameOf(playhead.frames.lineup.seats[seat].name);
    const choose = () => playhead.set({ seat: playhead.seat === seat ? undefined : seat });
    const parts = [seatDisc(seat), name, this.#details, this.#score];
    this.element = button(parts, choose, { "data-seat": seat });
  }

  /**
   * @param {SeatFrame} state
   * @param {boolean} chosen
   */
  show({ view, score, kills, death }, chosen) {
    const shown = [view.hp, view.bag, kills, death?.tick, chosen].join();
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.element.ariaPressed = String(chosen);
    this.element.classList.toggle("dead", Boolean(death));
    fill(
      this.#details,
      html("span", {}, death ? `died in tick ${death.tick}` : `${view.hp} HP`),
      kills > 0 && html("span", {}, counted(kills, "kill")),
      bagSummary(view.bag),
    );
    fill(this.#score, death ? "✕" : score);
  }
}
