import { keepAsking } from "../lib/api.js";
import { html, refresh } from "../lib/dom.js";
import { button, empty, panel } from "../lib/parts.js";
import { Scenes } from "../lib/scenes.js";
import { figure, isRated, sentence } from "../lib/words.js";
import { standingsTable } from "./standings_table.js";

/** @import {Overview, Season, Standings} from "../lib/types.js" */

/**
 * The standings, with search and pages. The first page comes with the overview that all viewers
 * share, so only a viewer who has searched or turned the page makes calls of their own.
 */
export class StandingsPanel {
  /** @type {"points" | "survival"} */
  #ranking;
  /** The page shown, from 0. */
  #page = 0;
  /** @type {Overview | undefined} */
  #overview;
  #loads;
  #loading = 0;
  #table = html("div", {}, empty("Loading…"));
  #count = html("span");
  #back = button("← Previous", () => this.#turnTo(this.#page - 1));
  #forward = button("Next →", () => this.#turnTo(this.#page + 1));
  #pager = html("div", { class: "pager", hidden: true }, this.#back, this.#count, this.#forward);
  #search = html("input", {
    type: "search",
    placeholder: "Find a player",
    "aria-label": "Find a player",
    maxlength: 64,
    input: () => this.#turnTo(0),
  });

  /**
   * @param {Season} season
   * @param {AbortSignal} signal
   */
  constructor({ settings }, signal) {
    this.#loads = new Scenes(signal);
    this.#ranking = settings.mode === "MODE_ARENA_ONLY" ? "points" : "survival";
    const twoTables = this.#ranking === "survival" && settings.matches.enabled;
    const tools = html("div", { class: "tools" }, twoTables && this.#rankingChoice(), this.#search);
    this.element = panel("Standings", { class: "with-tools" }, tools, this.#table, this.#pager);
  }

  /** @param {Overview} overview */
  update(overview) {
    this.#overview = overview;
    if (this.#loading === 0) void this.#load();
  }

  #rankingChoice() {
    const choose = () => {
      this.#ranking = choice.value === "points" ? "points" : "survival";
      this.#turnTo(0);
    };
    const choice = html(
      "select",
      { "aria-label": "Ranking", change: choose },
      html("option", { value: "survival" }, "By survival"),
      html("option", { value: "points" }, "By points"),
    );
    return choice;
  }

  /** @param {number} page */
  #turnTo(page) {
    this.#page = Math.max(page, 0);
    this.#forward.disabled = true;
    void this.#load();
  }

  async #load() {
    if (!this.#overview) return;
    const signal = this.#loads.next();
    const { season, [this.#ranking]: firstPage } = this.#overview;
    const search = this.#search.value.trim();
    if (!search && this.#page === 0) return this.#show(season, firstPage);
    const query = {
      ranking: isRated(season.settings) ? "rating" : this.#ranking,
      search,
      page_size: firstPage.standings.length,
      // A position shows the table as it is now. A `next_page_token` would hold it still.
      page_token: this.#page * firstPage.standings.length,
    };
    this.#loading++;
    try {
      this.#show(season, await keepAsking(`seasons/${season.id}/standings`, { query, signal }));
    } catch (error) {
      if (!signal.aborted) refresh(this.#table, empty(sentence(error)));
    }
    this.#loading--;
  }

  /**
   * @param {Season} season
   * @param {Standings} page
   */
  #show(season, { standings, total, next_page_token: next }) {
    const nobody = this.#search.value ? "No player has such a name." : "Nobody has joined yet.";
    refresh(this.#table, standings.length ? standingsTable(season, standings) : empty(nobody));
    this.#pager.hidden = !next && this.#page === 0;
    this.#back.disabled = this.#page === 0;
    this.#forward.disabled = !next;
    this.#count.textContent = `Page ${this.#page + 1} · ${figure(total)} players`;
  }
}
