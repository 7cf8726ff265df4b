import { keepAsking } from "../lib/api.js";
import { html, refresh } from "../lib/dom.js";
import { badge, button, empty, panel } from "../lib/parts.js";
import { counted, shortInstant } from "../lib/words.js";
import { fate, seatName } from "../match/seats.js";
import { hasMatches } from "../season/standings_table.js";
import { Pager } from "../season/pager.js";
import { heading } from "./heading.js";
import { addressIn, showLog } from "./logs.js";
import { isOver, takesSubmissions } from "./terms.js";

/** @import {FeedLine, History, Match, Matches, Player, PlayerReply, Season} from "../lib/types.js" */
/** @import {SeasonVisit} from "../main.js" */

const PAGE_SIZE = 10;

/** How a player stands and what matches they have had, on their public page and on their own. */
export class PlayerRecord {
  top = html("div");
  /** @type {FeedLine | undefined} */
  #ban;
  #season;
  #player;
  #viewer;
  #signal;
  #pager;

  /**
   * @param {SeasonVisit} visit
   * @param {Player} player
   * @param {{token?: string, isOwn: boolean}} viewer
   */
  constructor({ season, signal }, player, viewer) {
    this.#season = season;
    this.#player = player;
    this.#viewer = viewer;
    this.#signal = signal;
    const load = (/** @type {string} */ token) => this.#load(token);
    const name = `matches-of-${player.number}`;
    this.#pager = new Pager({ name, labels: ["← Newer", "Older →"], load }, signal);
    const title = viewer.isOwn ? "Your matches" : "Matches";
    this.matches = hasMatches(season) && panel(title, {}, this.#pager.element);
  }

  /** @param {PlayerReply & {season: Season}} situation */
  update(situation) {
    ({ season: this.#season, player: this.#player } = situation);
    const show = () => refresh(this.top, heading(situation, { ...this.#viewer, ban: this.#ban }));
    show();
    if (this.matches) this.#pager.reload();
    if (situation.player.banned) this.#findBan().then(show, () => {});
  }

  async #findBan() {
    const call = { query: { player: this.#player.number }, signal: this.#signal };
    /** @type {History} */
    const { decisions } = await keepAsking(`seasons/${this.#season.id}/history`, call);
    this.#ban = decisions.find(({ kind }) => kind === "banned");
  }

  /** @param {string} page_token */
  async #load(page_token) {
    const query = { player: this.#player.address, page_size: PAGE_SIZE, page_token };
    const call = { query, token: this.#viewer.token, signal: this.#signal };
    /** @type {Matches} */
    const page = await keepAsking(`seasons/${this.#season.id}/matches`, call);
    const lines = page.matches.map((match) => this.#line(match));
    const contents = lines.length ? html("ol", { class: "played" }, lines) : this.#whyNone();
    return { contents, next: page.next_page_token };
  }

  #whyNone() {
    const season = this.#season;
    if (!this.#viewer.isOwn || !this.#player.active || isOver(season)) return empty("No matches.");
    if (this.#player.version > 0) return empty("Your bot plays from the next round.");
    const write = html("a", { href: `#/season/${season.id}/bot` }, "Write a bot");
    const how = takesSubmissions(season) ? "submit" : "connect";
    return html("p", { class: "empty" }, "None yet. ", write, ` and ${how} it to get a seat.`);
  }

  /** @param {Match} match */
  #line(match) {
    const { id } = this.#season;
    const seat = match.seats.findIndex(({ player }) => player === this.#player.number);
    const { version } = match.seats[seat];
    const death = match.result?.seats[seat].death;
    const missed = match.missed_ticks[seat];
    const award = match.awards.find(({ player }) => player === this.#player.number);
    const isScored = match.state === "MATCH_STATE_SCORED";
    const { token, isOwn } = this.#viewer;
    // To the public, a match that was running at a freeze stays so.
    const isFrozen =
      match.state === "MATCH_STATE_RUNNING" && !isOwn && Number(this.#season.frozen_at) > 0;
    const facts = [shortInstant(match.opened_at), version > 0 && ` · v${version}`];
    const href = addressIn(id, match.number, seat, death?.tick);
    const log = () => showLog({ season: id, token, signal: this.#signal }, match.number, seat);
    return html(
      "li",
      { "data-key": match.number, class: death && "died" },
      html("a", { href }, html("b", {}, `Match ${match.number}`), html("small", {}, facts)),
      html(
        "p",
        { class: "fate" },
        html("span", {}, isFrozen ? badge("plain", "Frozen") : outcomeOf(id, match, seat)),
        missed > 0 && html("small", { class: "missed" }, `missed ${counted(missed, "tick")}`),
      ),
      html("b", { class: "gain" }, isScored && counted(award?.points ?? 0, "pt")),
      isOwn && isScored && version > 0 && button("Log", log),
    );
  }
}

/**
 * @param {number} season
 * @param {Match} match
 * @param {number} seat
 */
function outcomeOf(season, { state, result, seats }, seat) {
  if (state === "MATCH_STATE_RUNNING") return badge("live", "Live");
  if (state === "MATCH_STATE_VOIDED") return badge("bad", "Voided");
  const death = result?.seats[seat].death;
  if (!death) return "survived";
  const { killer_seat: killer, tick } = death;
  return killer === undefined
    ? [fate(death, seats), ` in tick ${tick}`]
    : [`killed in tick ${tick} by `, seatName({ seats, season }, killer, season)];
}
