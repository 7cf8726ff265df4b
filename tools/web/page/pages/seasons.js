import { keepAsking } from "../lib/api.js";
import { pause } from "../lib/clock.js";
import { fill, html, nameOf } from "../lib/dom.js";
import { hero, notice } from "../lib/parts.js";
import { counted, goalOf } from "../lib/words.js";
import { stateBadge } from "../season/summary.js";

/** @import {Season} from "../lib/types.js" */

/**
 * Lists the seasons, newest first.
 * @param {import("../main.js").Visit} visit
 * @param {boolean} skipIfObvious Whether to go straight to the only season, or the only open one.
 */
export async function seasonsPage({ root, signal }, skipIfObvious) {
  /** @type {Season[]} */
  let seasons;
  while ((seasons = (await keepAsking("seasons", { signal })).seasons).length === 0) {
    const how = [
      "An organiser starts one with ",
      html("code", {}, "darkforest season create FILE"),
    ];
    fill(root, notice("There is no season yet", html("p", {}, how, ". It will appear here.")));
    await pause(2000, signal);
  }
  const open = seasons.filter(({ state }) => state !== "SEASON_STATE_ENDED");
  const likely = open.length > 0 ? open : seasons;
  if (skipIfObvious && likely.length === 1) return location.replace(`#/season/${likely[0].id}`);
  return fill(
    root,
    hero("A contest for bots", "Seasons"),
    html("div", { class: "column cards" }, seasons.toReversed().map(card)),
  );
}

/** @param {Season} season */
function card(season) {
  const { id, settings, players, matches, winner } = season;
  const facts = [
    goalOf(settings),
    counted(players, "player"),
    counted(matches, "match", "matches"),
  ];
  return html(
    "a",
    { class: "panel card", href: `#/season/${id}` },
    stateBadge(season),
    html("h3", {}, nameOf(settings.name)),
    html("p", {}, facts.join(" · ")),
    winner && html("p", {}, "Won by ", nameOf(winner)),
  );
}
