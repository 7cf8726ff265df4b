// How a seat, its bag and its death are shown in the lists beside the board.

import { itemIcon, ITEMS } from "../board/items.js";
import { colourOf } from "../board/players.js";
import { html, nameOf } from "../lib/dom.js";
import { badge, playerLink } from "../lib/parts.js";

/** @import {Death, Frame, Lineup, Seat} from "../lib/types.js" */

/** @type {Record<string, string>} */
const ENDS = {
  DEATH_CAUSE_MINE: "stepped on a mine",
  DEATH_CAUSE_WATER: "drowned",
  DEATH_CAUSE_VOID: "fell into the void",
  DEATH_CAUSE_FOIL: "was flattened by the collapse",
  DEATH_CAUSE_REMOVED: "went out of the season",
};

/**
 * The numbered disc that stands for a seat on the board.
 * @param {number} seat
 */
export function seatDisc(seat) {
  const disc = html("span", { class: "disc" }, seat);
  disc.style.background = colourOf(seat);
  return disc;
}

/**
 * Who sits in a seat. In a simulated match, whose season is 0, nobody has a player's number.
 * @param {Omit<Lineup, "settings">} lineup
 * @param {number} seat
 * @param {number} season Where the name leads to the player's page; 0 for no link.
 */
export function seatName(lineup, seat, season = 0) {
  const { player, name } = lineup.seats[seat];
  const mark = !player && lineup.season !== 0 && badge("plain", "house bot");
  return html("span", { class: "seat-name" }, playerLink(season, player, name), mark);
}

/**
 * Each kind of thing in a bag once, with how many there are.
 * @param {string} bag
 */
export function bagSummary(bag) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const letter of bag) counts.set(letter, (counts.get(letter) ?? 0) + 1);
  return [...counts].map(([letter, count]) =>
    html("span", {}, itemIcon(letter), count > 1 && count),
  );
}

/**
 * A seat's name, with its number if another seat has the same name.
 * @param {Seat[]} seats
 * @param {number} seat
 */
export function distinctName(seats, seat) {
  const { name } = seats[seat];
  const isShared = seats.some((other, index) => index !== seat && other.name === name);
  return [nameOf(name), isShared && ` (${seat})`];
}

/**
 * What follows the name of a player who died.
 * @param {Death} death
 * @param {Seat[]} seats
 */
export function fate({ cause, killer_seat: killer }, seats) {
  return killer === undefined ? ENDS[cause] : ["was killed by ", distinctName(seats, killer)];
}

/**
 * What follows a fate, if it was an attack.
 * @param {Death} death
 * @param {Frame} after The frame that followed it.
 */
export function weaponOf({ seat, killer_seat: killer }, { shots }) {
  const shot = shots.find((each) => each.seat === killer && each.hit_seats.includes(seat));
  return shot && (shot.weapon ? `, with the ${ITEMS[shot.weapon].name}` : ", with a punch");
}
