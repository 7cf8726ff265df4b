import { keepAsking } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { badge, empty, playerLink } from "../lib/parts.js";
import { counted, shortInstant } from "../lib/words.js";
import { bestFirst } from "../match/result.js";
import { Pager } from "./pager.js";

/** @import {Match, Matches, Overview, Season} from "../lib/types.js" */

/**
 * A season's matches, newest first. Whichever page is shown keeps up with the season.
 * @param {AbortSignal} signal
 */
export function matchList(signal) {
  /** @type {Overview} */
  let overview;
  const load = async (/** @type {string} */ page_token) => {
    const { season, matches: latest } = overview;
    const query = { page_token, page_size: latest.matches.length };
    /** @type {Matches} */
    const { matches, next_page_token: next } = page_token
      ? await keepAsking(`seasons/${season.id}/matches`, { query, signal })
      : latest;
    const lines = matches.map((match) => matchLine(season, match));
    const list = html("ol", { class: "matches" }, lines);
    return { contents: lines.length ? list : empty(whyNoMatch(season)), next };
  };
  const pager = new Pager({ name: "matches", labels: ["← Newer", "Older →"], load }, signal);
  return {
    element: pager.element,
    update(/** @type {Overview} */ latest) {
      overview = latest;
      pager.reload();
    },
  };
}

/**
 * Why a season has no match to show.
 * @param {Season} season
 */
export function whyNoMatch({ state, paused, settings, matches, frozen_at: frozenAt }) {
  if (!settings.matches.enabled) return "This season has no matches.";
  if (state === "SEASON_STATE_UPCOMING") return "The first round opens after the start.";
  if (Number(frozenAt) > 0) return "Matches stay hidden until the results are final.";
  if (state === "SEASON_STATE_ENDED") return "The season is over, and left no match to show.";
  if (paused) return "The organiser has paused the rounds.";
  if (matches > 0) return "The next match to end will be shown here.";
  return `A round opens with ${counted(settings.matches.min_players, "player")} waiting for a seat.`;
}

/**
 * @param {Season} season
 * @param {Match} match
 */
function matchLine(season, match) {
  const facts = `Round ${match.round} · ${counted(match.seats.length, "seat")}`;
  return html(
    "li",
    { "data-key": match.number },
    html("a", { href: `#/season/${season.id}/match/${match.number}` }, `Match ${match.number}`),
    html("small", {}, `${facts} · ${shortInstant(match.opened_at)}`),
    html("span", { class: "result" }, resultOf(season, match)),
  );
}

/**
 * @param {Season} season
 * @param {Match} match
 */
function resultOf({ id, frozen_at: frozenAt }, { state, awards }) {
  if (state === "MATCH_STATE_VOIDED") return badge("bad", "Voided");
  if (state === "MATCH_STATE_RUNNING") {
    return Number(frozenAt) > 0 ? badge("plain", "Frozen") : badge("live", "Live");
  }
  const [best] = bestFirst(awards);
  if (!best) return "no points";
  return [playerLink(id, best.player, best.name), html("b", {}, `+${best.points}`)];
}
