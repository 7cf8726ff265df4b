// The charts of a season's past, in what it is ranked by.

import { html, refresh } from "../lib/dom.js";
import { empty, panel, playerLink } from "../lib/parts.js";
import { figure, isRated, sentence } from "../lib/words.js";
import { plot, sample } from "./chart.js";
import { hasMatches } from "./standings_table.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {History, Season} from "../lib/types.js" */
/** @typedef {(history: History, width: number, season: Season) => Child} Draw */

/**
 * @param {Season} season
 * @param {AbortSignal} signal
 */
export function historyCharts(season, signal) {
  /** @type {Record<string, Draw>} By title. */
  const wanted = {};
  if (season.settings.mode !== "MODE_ARENA_ONLY") wanted["Players still in"] = stillIn;
  if (hasMatches(season)) {
    wanted[isRated(season.settings) ? "Rating over time" : "Points over time"] = leaders;
  }
  const charts = Object.entries(wanted).map(([title, draw]) => {
    return { title, draw, element: html("div", { class: "chart" }, empty("Loading…")) };
  });
  /** @type {History | undefined} */
  let latest;
  const show = (/** @type {History} */ history) => {
    latest = history;
    const problem = history.problem ? empty(sentence(history.problem)) : undefined;
    for (const { draw, element } of charts) {
      refresh(element, problem ?? draw(history, element.clientWidth, season));
    }
  };
  addEventListener("resize", () => latest && show(latest), { signal });
  return { elements: charts.map(({ title, element }) => panel(title, {}, element)), show };
}

/** @type {Draw} */
function stillIn({ times, still_in: values }, width) {
  if (times.length < 2) return empty("Nothing has happened since the start.");
  return plot({ title: "Players still in", times, lines: [{ values }], fromZero: true }, width);
}

/** @type {Draw} */
function leaders({ times, lines: all }, width, { id, settings }) {
  const rated = isRated(settings);
  const lines = all
    .map((line, place) => {
      const ratings = line.ratings.map((value, at) => (line.uncertainties[at] ? value : undefined));
      const values = rated ? ratings : line.points.map(Number);
      return { ...line, values, label: String(place + 1) };
    })
    .filter(({ values }) => (rated ? values.at(-1) !== undefined : values.some(Boolean)));
  if (lines.length === 0) {
    return empty(rated ? "No match has rated anyone yet." : "Nobody has gained a point yet.");
  }
  const key = lines.map(({ player, name, values, label }, place) =>
    html(
      "li",
      { "data-key": player },
      html("small", {}, label),
      sample(place),
      playerLink(id, player, name),
      html("b", {}, figure(values.at(-1) ?? 0)),
    ),
  );
  const title = `The leaders' ${rated ? "ratings" : "points"}`;
  return [plot({ title, times, lines, fromZero: !rated }, width), html("ol", {}, key)];
}
