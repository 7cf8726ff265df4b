// What came of a match. Points are the registry's to award, so they are never read off the board.

import { html, nameOf } from "../lib/dom.js";
import { playerLink } from "../lib/parts.js";
import { counted, sentence } from "../lib/words.js";

/** @import {Award, Match, ReplayHeader, Season} from "../lib/types.js" */

const MOST_NAMED = 3;

/** @param {Award[]} awards */
export function bestFirst(awards) {
  return awards.toSorted((a, b) => b.points - a.points);
}

/**
 * @param {Season} season
 * @param {Match} match One that is over.
 */
export function resultOf(season, match) {
  if (match.state === "MATCH_STATE_VOIDED") {
    const reason = match.void_reason && sentence(match.void_reason);
    return ["Voided, so nobody gains points", html("small", {}, reason)];
  }
  const awards = bestFirst(match.awards);
  const named = awards
    .slice(0, MOST_NAMED)
    .map(({ player, name, points }) =>
      html("span", {}, playerLink(season.id, player, name), ` gains ${counted(points, "point")}`),
    );
  const others = awards.length - named.length;
  return [
    awards.length ? named : "Nobody gains points",
    others > 0 && html("small", {}, `${counted(others, "other")} scored too.`),
    html("small", {}, whyNotTheBest(season, match, awards[0]?.points ?? 0)),
  ];
}

/**
 * Why a higher score than any award brought no points, if there was one.
 * @param {Season} season
 * @param {Match} match
 * @param {number} mostAwarded
 */
function whyNotTheBest(season, { result, seats, ended_at: endedAt }, mostAwarded) {
  const scores = result?.seats.map(({ score }) => score) ?? [];
  const best = Math.max(...scores);
  if (best <= mostAwarded) return undefined;
  const { player, name } = seats[scores.indexOf(best)];
  if (!player) return [nameOf(name), ` scored ${best}, but is a house bot.`];
  const late = season.state === "SEASON_STATE_ENDED" && Number(season.ended_at) <= Number(endedAt);
  return late && mostAwarded === 0 && "The season ended before the match did.";
}

/**
 * A file knows the scores, but not whether they became points.
 * @param {ReplayHeader} header
 */
export function highestScore({ seats, result }) {
  const best = Math.max(...result.seats.map(({ score }) => score));
  if (best === 0) return "Nobody carried a flag out";
  const leaders = seats.filter((_, seat) => result.seats[seat].score === best);
  const who = leaders.length === 1 ? nameOf(leaders[0].name) : `${leaders.length} players`;
  return html("span", {}, who, ` had the highest score, ${best}`);
}
