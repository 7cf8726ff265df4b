// How a season stands: its state, what it counts down to, who is left and who won.

import { countdown } from "../lib/clock.js";
import { html, nameOf } from "../lib/dom.js";
import { badge, hero, playerLink, stat } from "../lib/parts.js";
import { figure, goalOf, instant, shortInstant } from "../lib/words.js";

/** @import {Overview, Season, Standings} from "../lib/types.js" */

/** @param {Partial<Overview> & {season: Season}} overview */
export function summary({ season, standings, live_matches: [live] = [] }) {
  const eyebrow = [stateBadge(season), goalOf(season.settings)];
  const link = { class: "button primary", href: `#/season/${season.id}/match/${live}` };
  const watch = live !== undefined && html("a", link, `Watch match ${live}`);
  const foot = html("div", { class: "hero-foot" }, figures(season), watch);
  const title = nameOf(season.settings.name);
  return hero(eyebrow, title, winner(season, standings), announcement(season), foot);
}

/** @param {Season} season */
export function stateBadge({ state, paused }) {
  if (state === "SEASON_STATE_UPCOMING") return badge("plain", "Upcoming");
  if (state === "SEASON_STATE_ENDED") return badge("plain", "Ended");
  return paused ? badge("plain", "Rounds paused") : badge("good", "Running");
}

/**
 * Who won, and whether the results are frozen, provisional or final.
 * @param {Season} season
 * @param {Standings} [table] The first page of its own table, which the winner heads.
 */
export function winner(season, table) {
  const say = (/** @type {import("../lib/dom.js").Child} */ words, /** @type {string} */ note) =>
    html("p", { class: "winner" }, html("span", {}, words), html("small", {}, note));
  if (Number(season.frozen_at) > 0) {
    const note = `They are as at ${shortInstant(season.frozen_at)}, until they are final.`;
    return say("Results are frozen", note);
  }
  if (season.state !== "SEASON_STATE_ENDED") return undefined;
  const note = Number(season.finalised_at)
    ? "The results are final."
    : "The results are provisional, and may yet change.";
  if (season.settings.mode === "MODE_FOREVER") return say("The season is over", note);
  if (!season.winner) return say("Nobody won", note);
  const first = table?.standings.find(({ player }) => player.name === season.winner);
  return say(
    ["★ ", playerLink(season.id, first?.player.number ?? 0, season.winner), " wins"],
    note,
  );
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
