// How a season stands: its state, what it counts down to, who is left and who won.

import { countdown } from "../lib/clock.js";
import { html, nameOf } from "../lib/dom.js";
import { badge, hero, stat } from "../lib/parts.js";
import { figure, goalOf, instant, shortInstant } from "../lib/words.js";

/** @import {Match, Season} from "../lib/types.js" */

/**
 * @param {Season} season
 * @param {Match[]} latest Its latest matches, newest first.
 */
export function summary(season, latest = []) {
  const eyebrow = [stateBadge(season), goalOf(season.settings)];
  const live = liveMatch(season, latest);
  const link = { class: "button primary", href: `#/season/${season.id}/match/${live?.number}` };
  const watch = live && html("a", link, `Watch match ${live.number}`);
  const foot = html("div", { class: "hero-foot" }, figures(season), watch);
  return hero(eyebrow, nameOf(season.settings.name), winner(season), announcement(season), foot);
}

/**
 * The newest match that can be watched. Those that a freeze caught running cannot.
 * @param {Season} season
 * @param {Match[]} latest
 */
export function liveMatch(season, latest) {
  if (Number(season.frozen_at) > 0) return undefined;
  return latest.find(({ state }) => state === "MATCH_STATE_RUNNING");
}

/** @param {Season} season */
export function stateBadge({ state, paused }) {
  if (state === "SEASON_STATE_UPCOMING") return badge("plain", "Upcoming");
  if (state === "SEASON_STATE_ENDED") return badge("plain", "Ended");
  return paused ? badge("plain", "Rounds paused") : badge("good", "Running");
}

/** @param {Season} season */
export function winner({ state, winner, settings, frozen_at: frozenAt, finalised_at: finalised }) {
  if (Number(frozenAt) > 0) {
    return html("p", { class: "winner" }, `Results are frozen as at ${shortInstant(frozenAt)}`);
  }
  if (state !== "SEASON_STATE_ENDED" || settings.mode === "MODE_FOREVER") return undefined;
  const words = winner ? ["★ ", nameOf(winner), " wins"] : "Nobody won";
  return html("p", { class: "winner" }, words, !Number(finalised) && " (provisional)");
}

/**
 * The organiser's latest words.
 * @param {Season} season
 */
export function announcement({ announcements }) {
  const latest = announcements.at(-1);
  if (!latest) return undefined;
  const when = html("small", {}, `Announced ${shortInstant(latest.time)}`);
  const text = html("bdi", {}, latest.announced.text);
  return html("p", { class: "announcement", role: "status" }, when, text);
}

/** @param {Season} season */
export function figures(season) {
  const { settings, players, active_players: active, rounds } = season;
  return html(
    "dl",
    { class: "figures" },
    clock(season),
    settings.mode === "MODE_ARENA_ONLY" || season.state === "SEASON_STATE_UPCOMING"
      ? stat("Players", figure(active))
      : stat("Still in", figure(active), `of ${figure(players)}`),
    rounds > 0 && stat("Round", figure(rounds)),
  );
}

/** @param {Season} season */
function clock({ state, settings, next_deadline: deadline, ended_at: ended }) {
  if (state === "SEASON_STATE_UPCOMING") return stat("Starts in", countdown(settings.start));
  if (state === "SEASON_STATE_ENDED") return stat("Ended", instant(ended, { dateStyle: "medium" }));
  if (Number(settings.end) > 0) return stat("Ends in", countdown(Number(settings.end)));
  return Number(deadline) > 0 && stat("Next deadline", countdown(deadline));
}
