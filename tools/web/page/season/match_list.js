import { isRefusal, keepAsking } from "../lib/api.js";
import { html, nameOf, refresh } from "../lib/dom.js";
import { badge, button, empty } from "../lib/parts.js";
import { counted, shortInstant } from "../lib/words.js";

/** @import {Match, Matches, Overview} from "../lib/types.js" */

/** A season's matches, newest first: the latest live, and older ones a page at a time. */
export class MatchList {
  /** @type {Matches[]} The latest page, and each older one up to the one shown. */
  #pages = [];
  #list = html("div", {}, empty("Loading…"));
  #newer = button("← Newer", () => this.#turnBack());
  #older = button("Older →", () => this.#turnOn());
  #pager = html("div", { class: "pager", hidden: true }, this.#newer, this.#older);
  element = html("div", {}, this.#list, this.#pager);
  #nothing = "";
  #season;
  #signal;

  /**
   * @param {number} season
   * @param {AbortSignal} signal
   */
  constructor(season, signal) {
    this.#season = season;
    this.#signal = signal;
  }

  /** @param {Overview} overview */
  update({ season, matches }) {
    this.#pages[0] = matches;
    this.#nothing = whyNoMatch(season);
    this.#show();
  }

  #turnBack() {
    this.#pages.pop();
    this.#show();
  }

  async #turnOn() {
    this.#older.disabled = true;
    const page_token = this.#pages.at(-1)?.next_page_token ?? "";
    const query = { page_token, page_size: this.#pages[0].matches.length };
    const call = { query, signal: this.#signal };
    try {
      this.#pages.push(await keepAsking(`seasons/${this.#season}/matches`, call));
    } catch (error) {
      if (!isRefusal(error) || error.reason !== "list_moved") throw error;
      this.#pages.length = 1;
    }
    this.#show();
  }

  #show() {
    const { matches, next_page_token: next } = this.#pages[this.#pages.length - 1];
    const lines = matches.map((match) => matchLine(this.#season, match));
    refresh(
      this.#list,
      lines.length ? html("ol", { class: "matches" }, lines) : empty(this.#nothing),
    );
    this.#newer.disabled = this.#pages.length === 1;
    this.#older.disabled = !next;
    this.#pager.hidden = this.#newer.disabled && this.#older.disabled;
  }
}

/**
 * Why a season has no match to show.
 * @param {import("../lib/types.js").Season} season
 */
export function whyNoMatch({ state, paused, settings, matches }) {
  if (!settings.matches.enabled) return "This season has no matches.";
  if (state === "SEASON_STATE_UPCOMING") return "The first round opens after the start.";
  if (state === "SEASON_STATE_ENDED") return "The season is over, and left no match to show.";
  if (paused) return "The organiser has paused the rounds.";
  if (matches > 0) return "The next match to end will be shown here.";
  return `A round opens with ${counted(settings.matches.min_players, "player")} waiting for a seat.`;
}

/**
 * @param {number} season
 * @param {Match} match
 */
function matchLine(season, match) {
  const facts = `Round ${match.round} · ${counted(match.seats.length, "seat")}`;
  const link = html(
    "a",
    { href: `#/season/${season}/match/${match.number}` },
    html("b", {}, `Match ${match.number}`),
    html("small", {}, `${facts} · ${shortInstant(match.opened_at)}`),
    html("span", { class: "result" }, resultOf(match)),
  );
  return html("li", {}, link);
}

/** @param {Match} match */
function resultOf({ state, awards }) {
  if (state === "MATCH_STATE_RUNNING") return badge("live", "Live");
  if (state === "MATCH_STATE_VOIDED") return badge("bad", "Voided");
  const [best] = awards.toSorted((a, b) => b.points - a.points);
  return best ? [nameOf(best.name), html("b", {}, `+${best.points}`)] : "no points";
}
