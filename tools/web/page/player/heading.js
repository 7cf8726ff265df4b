// The top of a player's page: how they stand, and how it ended for them or for the season.

import { html, nameOf } from "../lib/dom.js";
import { badge, hero, stat } from "../lib/parts.js";
import { figure, instant, isRated, OUT_CAUSES, ratingOf, span } from "../lib/words.js";
import { announcement, winner } from "../season/summary.js";
import { isOver, takesPlayers } from "./terms.js";

/** @import {FeedLine, Player, PlayerReply, Season} from "../lib/types.js" */

/**
 * @param {PlayerReply & {season: Season}} situation
 * @param {{isOwn: boolean, ban?: FeedLine}} about
 */
export function heading({ season, player, rank, ranked_players: ranked }, { isOwn, ban }) {
  const { settings } = season;
  const isTimed = settings.mode !== "MODE_ARENA_ONLY";
  const figures = [
    rank > 0 && stat("Rank", figure(rank), `of ${figure(ranked)}`),
    isRated(settings) && stat("Rating", ratingOf(player)),
    settings.matches.enabled && stat("Points", figure(player.points)),
    player.matches > 0 && stat("Matches", figure(player.matches)),
    isTimed && stat("Survived", span(player.survived_seconds)),
    isTimed && Number(player.reward) > 0 && stat("Reward", figure(player.reward)),
  ];
  const state = !player.active
    ? badge("bad", player.banned ? "Banned" : "Out")
    : isTimed && !isOver(season) && badge("good", "Still in");
  const more = { href: `#/season/${season.id}/players/${player.number}` };
  return hero(
    [state, nameOf(settings.name), isOwn && html("a", more, "Your public page")],
    nameOf(player.name),
    winner(season),
    !player.active && html("p", { class: "lead" }, whyOut(player, isOwn)),
    player.banned && ban && reasonOf(ban),
    !player.active && isOwn && html("p", { class: "lead" }, whatNext(season, player)),
    isOwn && announcement(season),
    html("dl", { class: "figures" }, figures),
  );
}

/**
 * @param {Player} player
 * @param {boolean} isOwn
 */
function whyOut({ out_cause: cause, out_at: time }, isOwn) {
  const what = cause === "OUT_CAUSE_BANNED" ? "were banned" : OUT_CAUSES[cause];
  return `${isOwn ? "You" : "They"} ${what} on ${instant(time)}.`;
}

/** @param {FeedLine} ban Its last piece is " was banned", and after a colon any reason. */
function reasonOf({ pieces }) {
  const [, reason] = /: (.*)/s.exec(pieces.at(-1)?.text ?? "") ?? [];
  return reason && html("p", { class: "lead" }, "The reason given: ", html("bdi", {}, reason));
}

/**
 * @param {Season} season
 * @param {Player} player
 */
function whatNext(season, { banned }) {
  const watch = html("a", { href: `#/season/${season.id}` }, "see how the others do");
  if (isOver(season)) return ["You can ", watch, "."];
  const verdict =
    season.settings.mode === "MODE_ARENA_ONLY"
      ? "You get no more matches, unless the organiser lifts the ban."
      : "That is final: there is no way back in for this player.";
  if (banned) return [verdict, " Take it up with the organiser, or ", watch, "."];
  const mayRejoin = takesPlayers(season) && season.settings.registration === "REGISTRATION_OPEN";
  return [verdict, " You can ", watch, mayRejoin && ", or sign out and join as a new player", "."];
}
