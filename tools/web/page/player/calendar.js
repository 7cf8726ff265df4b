// A player's deadline as an iCalendar file (RFC 5545).

/** @import {Player, Season} from "../lib/types.js" */

/** Of up to four bytes each, so that a line stays within the format's 75. */
const CHARACTERS_PER_LINE = 15;
const SHORTEST_WARNING_SECONDS = 60;

/**
 * An event that lasts from the opening of grace to the deadline. Importing a later one moves it.
 * @param {Season} season
 * @param {Player} player
 */
export function calendarFile(season, player) {
  const warning = Number(player.deadline) - SHORTEST_WARNING_SECONDS;
  const title = text(`Check in to ${season.settings.name} as ${player.name}`);
  return [
    "BEGIN:VCALENDAR",
    "VERSION:2.0",
    "PRODID:-//darkforest//deadline//EN",
    "BEGIN:VEVENT",
    `UID:${player.address}@darkforest`,
    `SEQUENCE:${player.nonce}`,
    `DTSTAMP:${stamp(Date.now() / 1000)}`,
    `DTSTART:${stamp(Math.min(Number(player.grace_opens_at), warning))}`,
    `DTEND:${stamp(Number(player.deadline))}`,
    `SUMMARY:${title}`,
    `DESCRIPTION:${text(`The deadline is the end of this event. Check in at ${location.href}`)}`,
    "BEGIN:VALARM",
    "ACTION:DISPLAY",
    `DESCRIPTION:${title}`,
    "TRIGGER:PT0S",
    "END:VALARM",
    "END:VEVENT",
    "END:VCALENDAR",
    "",
  ].join("\r\n");
}

/** @param {number} seconds */
function stamp(seconds) {
  return new Date(seconds * 1000).toISOString().replace(/[-:]|\.\d+/g, "");
}

/**
 * Escaped, and folded between characters.
 * @param {string} words
 */
function text(words) {
  const pieces = words.match(new RegExp(`.{1,${CHARACTERS_PER_LINE}}`, "gu")) ?? [];
  return pieces.map((piece) => piece.replace(/[\\;,]/g, "\\$&")).join("\r\n ");
}
