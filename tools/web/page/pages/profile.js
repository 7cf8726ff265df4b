// Anyone's view of one player: their rating over time, their matches and their versions.

import { keepAsking } from "../lib/api.js";
import { pause } from "../lib/clock.js";
import { fill, html, refresh } from "../lib/dom.js";
import { empty, panel } from "../lib/parts.js";
import { figure, isRated } from "../lib/words.js";
import { Account } from "../player/account.js";
import { PlayerRecord } from "../player/record.js";
import { takesSubmissions } from "../player/terms.js";
import { versionList } from "../player/versions.js";
import { plot, sample } from "../season/chart.js";
import { feed } from "../season/feed.js";
import { hasMatches } from "../season/standings_table.js";

/** @import {History, PlayerReply} from "../lib/types.js" */

const RELOAD_MS = 10_000;

/**
 * @param {import("../main.js").SeasonVisit} visit
 * @param {number} number
 */
export async function profilePage(visit, number) {
  const { root, signal } = visit;
  let { season } = visit;
  // With it, a freeze does not hide the viewer's own results from them.
  const { token } = new Account(season.id);
  const get = (/** @type {string} */ route, query = {}) =>
    keepAsking(`seasons/${season.id}${route}`, { query, token, signal });
  /** @type {History} */
  let history = await get("/history", { player: number });
  const who = { player: history.lines[0].address };
  /** @type {PlayerReply} */
  let reply = await get("/player", who);

  const rated = isRated(season.settings);
  const record = new PlayerRecord(visit, reply.player, { token, isOwn: false });
  const chart = html("div", { class: "chart" });
  const side = html("div");
  const drawChart = () => refresh(chart, (rated ? rating : points)(history, chart.clientWidth));
  const title = rated ? "Rating over time" : "Points over time";
  const wide = html("div", {}, hasMatches(season) && panel(title, {}, chart), record.matches);
  fill(root, record.top, html("div", { class: "column split profile" }, wide, side));
  addEventListener("resize", drawChart, { signal });
  for (;;) {
    document.title = `${reply.player.name} · ${season.settings.name}`;
    record.update({ ...reply, season });
    const { versions } = takesSubmissions(season)
      ? await get("/versions", who)
      : { versions: null };
    const { decisions } = history;
    refresh(
      side,
      versions && panel("Versions", {}, versionList(versions)),
      decisions.length > 0 && panel("The referee's decisions", {}, feed(season.id, decisions)),
    );
    drawChart();
    do await pause(RELOAD_MS, signal);
    while (document.hidden && !signal.aborted);
    if (signal.aborted) return;
    [{ season }, history, reply] = await Promise.all([
      get(""),
      get("/history", { player: number }),
      get("/player", who),
    ]);
  }
}

/**
 * @param {History} history
 * @param {number} width
 */
function rating({ times, lines: [{ ratings, estimates, uncertainties }] }, width) {
  const first = uncertainties.findIndex(Boolean);
  if (first < 0 || !uncertainties.at(-1)) return empty("No match has rated this player yet.");
  const lines = [
    { values: estimates.slice(first), margins: uncertainties.slice(first) },
    { values: ratings.slice(first) },
  ];
  const latest = (/** @type {number[]} */ values) => figure(values.at(-1) ?? 0);
  const key = [
    ["Estimated skill", `${latest(estimates)} ± ${latest(uncertainties)}`],
    ["Rating", latest(ratings)],
  ].map(([label, value], place) => html("li", {}, sample(place), label, html("b", {}, value)));
  const note =
    "The band is the estimate's uncertainty, which narrows with each match. The rating lies " +
    "cautiously below it, and is what the table is ranked by.";
  const chart = { title: "Rating", times: times.slice(first), lines, fromZero: false };
  return [plot(chart, width), html("ol", {}, key), html("small", {}, note)];
}

/**
 * @param {History} history
 * @param {number} width
 */
function points({ times, lines: [line] }, width) {
  const values = line.points.map(Number);
  if (!values.some(Boolean)) return empty("This player has not gained a point yet.");
  return plot({ title: "Points", times, lines: [{ values }], fromZero: true }, width);
}
