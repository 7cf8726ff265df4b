import { addressWriter, inAddress } from "../lib/address.js";
import { keepAsking } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { empty, panel } from "../lib/parts.js";
import { counted, isRated } from "../lib/words.js";
import { Pager } from "./pager.js";
import { standingsTable } from "./standings_table.js";

/** @import {Overview, Season, Standings} from "../lib/types.js" */

const PAGE_SIZE = 15;
const RATING_MEANS = "A rating is what a bot's skill is very likely to be at least. ";

/**
 * The standings, with search and pages. The first page comes with the overview that all viewers
 * share, so only a viewer who has searched or turned the page makes calls of their own.
 * @param {Season} season
 * @param {AbortSignal} signal
 */
export function standingsPanel({ id, settings }, signal) {
  /** @type {Overview | undefined} */
  let overview;
  const writeAddress = addressWriter(signal);
  const change = () => {
    writeAddress({ by: choice.value, search: search.value });
    pager.restart();
  };
  const search = html("input", {
    type: "search",
    placeholder: "Find a player",
    "aria-label": "Find a player",
    maxlength: 64,
    value: inAddress("search"),
    input: change,
  });
  const isByPoints = settings.mode === "MODE_ARENA_ONLY" && !isRated(settings);
  const choice = html(
    "select",
    { "aria-label": "Ranking", hidden: isByPoints || !settings.matches.enabled, change },
    html("option", { value: "" }, isRated(settings) ? "By rating" : "By survival"),
    html("option", { value: "points", selected: inAddress("by") === "points" }, "By points"),
  );

  const load = async (/** @type {string} */ page_token) => {
    if (!overview) return { contents: empty("Loading…"), next: "" };
    const query = { ranking: choice.value, search: search.value.trim(), page_token };
    const call = { query: { ...query, page_size: PAGE_SIZE }, signal };
    /** @type {Standings} */
    const page =
      query.search || page_token
        ? await keepAsking(`seasons/${id}/standings`, call)
        : overview[query.ranking ? "points" : "standings"];
    const nobody = query.search ? "No player has such a name." : whyNobody(overview.season);
    const held = "The ranks stay as they were when you left the first page.";
    const contents = [
      page.standings.length ? standingsTable(overview.season, page) : empty(nobody),
      page.ranking === "RANKING_RATING" && html("small", {}, RATING_MEANS),
      page_token && html("small", {}, held),
    ];
    return { contents, next: page.next_page_token, count: counted(page.total, "player") };
  };
  const pager = new Pager({ name: "standings", labels: ["← Previous", "Next →"], load }, signal);

  const tools = html("div", { class: "tools" }, choice, search);
  return {
    element: panel("Standings", { class: "with-tools" }, tools, pager.element),
    update(/** @type {Overview} */ latest) {
      overview = latest;
      pager.reload();
    },
  };
}

/**
 * Why a table is empty.
 * @param {Season} season
 */
export function whyNobody({ players }) {
  return players > 0 ? "Nobody is ranked." : "Nobody has joined yet.";
}
