// What a season lets a player do now, and the limits on a submitted bot.

import { countdown } from "../lib/clock.js";
import { html } from "../lib/dom.js";
import { figure, instant } from "../lib/words.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {Languages, Season} from "../lib/types.js" */

/** @type {Record<string, string>} Those whose names are more than a capital away. */
const LANGUAGES = { cpp: "C++", javascript: "JavaScript" };

/** @param {Season} season */
export function isOver({ state }) {
  return state === "SEASON_STATE_ENDED";
}

/** @param {Season} season */
export function takesPlayers(season) {
  const closesAtStart = season.settings.mode === "MODE_LAST_STANDING";
  return closesAtStart ? season.state === "SEASON_STATE_UPCOMING" : !isOver(season);
}

/** @param {Season} season */
export function takesSubmissions({ settings: { bots } }) {
  return bots === "BOTS_SUBMITTED" || bots === "BOTS_EITHER";
}

/**
 * Why a season that takes submissions has stopped; empty if it has not.
 * @param {Season} season
 */
export function whyClosed(season) {
  const close = Number(season.settings.submissions?.close);
  if (isOver(season)) return "The season is over, and takes no more versions.";
  return close > 0 && close <= Number(season.now) ? `Submissions closed on ${instant(close)}.` : "";
}

/** @param {string} name As `darkforest new` takes it. */
export function languageName(name) {
  return LANGUAGES[name] ?? name.charAt(0).toUpperCase() + name.slice(1);
}

/** @param {number | string} bytes */
export function size(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(Number(bytes), 1)) / 10), 3);
  const amount = Number((Number(bytes) / 1024 ** power).toFixed(1));
  return `${figure(amount)} ${["bytes", "KiB", "MiB", "GiB"][power]}`;
}

/**
 * The season's limits, and what its runners can build.
 * @param {Season} season
 * @param {Languages} [offer]
 */
export function limitsOf(season, offer) {
  const limits = season.settings.submissions;
  if (!limits) return undefined;
  const line = (/** @type {string} */ label, /** @type {Child} */ value) => [
    html("dt", {}, label),
    html("dd", {}, value),
  ];
  const { close } = limits;
  const nobody = "No runner is there now, so new versions and matches wait for one.";
  return html(
    "dl",
    { class: "facts" },
    line(
      "CPU time",
      `${figure(limits.tick_cpu_ms)} ms a tick. A bot that takes more loses that tick.`,
    ),
    line("To set up", `${figure(limits.setup_cpu_ms)} ms more, at the start of a match`),
    line("Memory", size(limits.memory_bytes)),
    line("Files", `${size(limits.upload_bytes)} in all, and no network`),
    close && !whyClosed(season) && line("Closes in", [countdown(close), `, on ${instant(close)}`]),
    offer?.runners === 0 && !isOver(season) && line("Languages", nobody),
    offer?.languages.map(({ name, version }) => line(languageName(name), version)),
  );
}
