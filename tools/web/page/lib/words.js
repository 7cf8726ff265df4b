// Numbers, times and the API's names, in words.

/** @type {Record<string, string>} */
const MODES = {
  MODE_LAST_STANDING: "Last one standing",
  MODE_FOREVER: "Longest survival",
  MODE_ARENA_ONLY: "Most points",
};

/** @param {import("./types.js").SeasonSettings} settings */
export function isRated({ ranking }) {
  return ranking === "RANK_BY_RATING";
}

/**
 * What a season is won by.
 * @param {import("./types.js").SeasonSettings} settings
 */
export function goalOf(settings) {
  return isRated(settings) ? "Highest rating" : MODES[settings.mode];
}

/** @param {import("./types.js").Player} player */
export function ratingOf({ rating }) {
  return rating ? figure(rating.cautious) : "unrated";
}

/** @type {Record<string, string>} */
export const OUT_CAUSES = {
  OUT_CAUSE_MISSED: "missed the deadline",
  OUT_CAUSE_ROLL: "rolled 0",
  OUT_CAUSE_DEBUFF: "checked in too early",
  OUT_CAUSE_BANNED: "banned",
};

const UNITS = Object.entries({ d: 86400, h: 3600, m: 60, s: 1 });

/** @param {number | string} number */
export function figure(number) {
  return Number(number).toLocaleString("en");
}

/**
 * "1 point", "2 points".
 * @param {number | string} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${figure(count)} ${Number(count) === 1 ? noun : plural}`;
}

/**
 * A length of time to its largest units, such as "3d 4h".
 * @param {number | string} seconds
 */
export function span(seconds, units = 2) {
  let left = Math.floor(Math.abs(Number(seconds)));
  const first = UNITS.findIndex(([, size]) => left >= size);
  if (first < 0) return "0s";
  const parts = [];
  for (const [unit, size] of UNITS.slice(first, first + units)) {
    if (left >= size) parts.push(`${Math.floor(left / size)}${unit}`);
    left %= size;
  }
  return parts.join(" ");
}

/**
 * Time left as a clock shows it, such as "4:05" or "2d 03:04:05".
 * @param {number} seconds
 */
export function clockFace(seconds) {
  const left = Math.max(0, Math.ceil(seconds));
  const [days, hours, minutes] = [left / 86400, (left / 3600) % 24, (left / 60) % 60].map(
    Math.floor,
  );
  const pad = (/** @type {number} */ part) => String(part).padStart(2, "0");
  if (days > 0) return `${days}d ${pad(hours)}:${pad(minutes)}:${pad(left % 60)}`;
  return `${hours > 0 ? `${hours}:${pad(minutes)}` : minutes}:${pad(left % 60)}`;
}

/**
 * An instant in the viewer's time zone.
 * @param {number | string} seconds Unix time.
 * @param {Intl.DateTimeFormatOptions} style
 */
export function instant(seconds, style = { dateStyle: "medium", timeStyle: "medium" }) {
  return new Date(Number(seconds) * 1000).toLocaleString(undefined, style);
}

/**
 * The time of an instant today, and the date of any other.
 * @param {number | string} seconds Unix time.
 */
export function shortInstant(seconds) {
  const today = new Date(Number(seconds) * 1000).toDateString() === new Date().toDateString();
  return instant(seconds, today ? { timeStyle: "short" } : { month: "short", day: "numeric" });
}

/**
 * What went wrong, with a capital and a full stop.
 * @param {unknown} error
 */
export function sentence(error) {
  const whole = error instanceof Error ? error.message : String(error);
  // The API's advice to run a command is of no use in a browser.
  const text = whole.replace(/; `darkforest .*/, "");
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}
