import { countdown } from "../lib/clock.js";
import { html, nameOf } from "../lib/dom.js";
import { figure, isRated, OUT_CAUSES, ratingOf, span } from "../lib/words.js";

/** @import {Player, Season, Standings} from "../lib/types.js" */

/**
 * @param {Season} season
 * @param {Standings["standings"]} lines
 */
export function standingsTable(season, lines) {
  const timed = season.settings.mode !== "MODE_ARENA_ONLY";
  const scored = season.settings.matches.enabled || season.matches > 0;
  const rated = isRated(season.settings);
  const headings = [
    html("th", { class: "rank" }, "#"),
    html("th", {}, "Player"),
    timed && html("th", { class: "deadline" }, "Deadline"),
    timed && html("th", { class: "number survived" }, "Survived"),
    scored && html("th", { class: "number points" }, rated ? "Rating" : "Points"),
  ];
  const rows = lines.map(({ rank, player }) =>
    html(
      "tr",
      { class: player.active ? "" : "out" },
      html("td", { class: "rank" }, figure(rank)),
      html("td", {}, nameOf(player.name)),
      timed && html("td", { class: "deadline" }, deadlineOf(season, player)),
      timed && html("td", { class: "number survived" }, survivalOf(player)),
      scored &&
        html("td", { class: "number points" }, rated ? ratingOf(player) : figure(player.points)),
    ),
  );
  const head = html("thead", {}, html("tr", {}, headings));
  return html("table", { class: "standings" }, head, html("tbody", {}, rows));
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
