import { countdown } from "../lib/clock.js";
import { html } from "../lib/dom.js";
import { playerLink } from "../lib/parts.js";
import { figure, OUT_CAUSES, ratingOf, span } from "../lib/words.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {Player, Season, Standings} from "../lib/types.js" */
/** @typedef {[heading: string, classes: string, cell: (player: Player) => Child]} Column */

/**
 * @param {Season} season
 * @param {Pick<Standings, "standings" | "ranking">} page
 */
export function standingsTable(season, { standings, ranking }) {
  const columns = columnsOf(season, ranking);
  const headings = [
    html("th", { class: "rank" }, "#"),
    html("th", {}, "Player"),
    columns.map(([heading, classes]) => html("th", { class: classes }, heading)),
  ];
  const rows = standings.map(({ rank, player }) =>
    html(
      "tr",
      { class: player.active ? "" : "out", "data-key": player.number },
      html("td", { class: "rank" }, figure(rank)),
      html("td", { class: "who" }, playerLink(season.id, player.number, player.name)),
      columns.map(([, classes, cell]) => html("td", { class: classes }, cell(player))),
    ),
  );
  const head = html("thead", {}, html("tr", {}, headings));
  return html("table", { class: "standings" }, head, html("tbody", {}, rows));
}

/**
 * The last is what the table is ranked by. The minor ones are left out where there is no room.
 * @param {Season} season
 * @param {string} ranking
 * @returns {Column[]}
 */
function columnsOf(season, ranking) {
  const pointsOf = (/** @type {Player} */ { points }) => figure(points);
  /** @type {Column} */
  const deadline = ["Deadline", "deadline", (player) => deadlineOf(season, player)];
  /** @type {Column} */
  const matches = ["Matches", "number minor", (player) => figure(player.matches)];
  if (ranking === "RANKING_RATING") {
    const estimate = /** @type {Column} */ (["Estimate", "number minor", estimateOf]);
    return [matches, estimate, ["Rating", "number ranked", ratingOf]];
  }
  if (ranking === "RANKING_POINTS") {
    const timed = season.settings.mode !== "MODE_ARENA_ONLY";
    // Under the first version of the rules, nobody's matches were counted.
    const before = timed ? [deadline] : season.rules_version > 1 ? [matches] : [];
    return [...before, ["Points", "number ranked", pointsOf]];
  }
  /** @type {Column[]} */
  const points = hasMatches(season) ? [["Points", "number minor", pointsOf]] : [];
  return [deadline, ...points, ["Survived", "number ranked", survivalOf]];
}

/** @param {Season} season */
export function hasMatches({ settings, matches }) {
  return settings.matches.enabled || matches > 0;
}

/** @param {Player} player */
function estimateOf({ rating }) {
  return rating && `${figure(rating.estimate)} ± ${rating.uncertainty}`;
}

/**
 * @param {Season} season
 * @param {Player} player
 */
function deadlineOf({ state, winner }, { name, active, out_cause: cause, deadline }) {
  if (name === winner) return "★ winner";
  if (!active) return `✕ ${OUT_CAUSES[cause]}`;
  return state === "SEASON_STATE_ENDED" ? "still in" : countdown(deadline);
}

/**
 * To the minute while it is still growing, since the table is not sent every second.
 * @param {Player} player
 */
function survivalOf({ active, survived_seconds: seconds }) {
  if (!active) return span(seconds);
  return Number(seconds) < 60 ? "< 1m" : span(Math.floor(Number(seconds) / 60) * 60);
}
