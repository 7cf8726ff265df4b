import { countdown, now } from "../lib/clock.js";
import { download, fill, html, nameOf, refresh } from "../lib/dom.js";
import { badge, button, copyable, empty, hero, panel, stat } from "../lib/parts.js";
import { figure, instant, isRated, OUT_CAUSES, ratingOf, span } from "../lib/words.js";
import { calendarFile } from "./calendar.js";
import { CheckIn } from "./check_in.js";
import { howToCheck, rollEntry } from "./rolls.js";

/** @import {Player, PlayerReply, Season} from "../lib/types.js" */
/** @import {Account} from "./account.js" */

/** A player's own page: their deadline, the check-in, their rolls and their token. */
export class Dashboard {
  #top = html("div");
  #times = html("div");
  #calendar = button("Add to calendar", () => this.#saveCalendar());
  #rolls = html("div");
  #rollsShown = "";
  /** @type {{season: Season, player: Player} | undefined} */
  #known;
  #account;
  #checkIn;

  /**
   * @param {Season} season
   * @param {Account} account
   * @param {() => Promise<void>} reload Fetches the player anew.
   */
  constructor(season, account, reload) {
    this.#account = account;
    this.#checkIn = new CheckIn(account, reload);
    const times = html("div", { class: "times" }, this.#times, this.#calendar);
    const timed = season.settings.mode !== "MODE_ARENA_ONLY" && [
      panel("Your deadline", {}, times, this.#checkIn.element),
      panel("Your rolls", {}, this.#rolls, howToCheck()),
    ];
    const token = tokenPanel(season, account, reload);
    const columns = [timed && html("div", {}, timed), html("div", {}, token)];
    this.element = html("div", {}, this.#top, html("div", { class: "column split" }, columns));
  }

  /**
   * @param {Season} season
   * @param {PlayerReply} reply
   */
  update(season, { player, check_ins: rolls }) {
    this.#known = { season, player };
    refresh(this.#top, heading(season, player));
    this.#calendar.hidden = !player.active || season.state === "SEASON_STATE_ENDED";
    this.#checkIn.update(season, player);
    this.show();
    // Left alone while it is current, so that a proof that is open stays open.
    const shown = `${player.nonce} ${this.#account.receipts.length}`;
    if (shown === this.#rollsShown) return;
    this.#rollsShown = shown;
    const entries = rolls.map((roll) =>
      rollEntry(player, roll, this.#account.proofOf(roll.checked_in)),
    );
    fill(this.#rolls, entries.length ? entries : empty("You have not checked in."));
  }

  /** Brings it up to the present second. */
  show() {
    if (!this.#known) return;
    refresh(this.#times, timesOf(this.#known.season, this.#known.player));
    this.#checkIn.show();
  }

  #saveCalendar() {
    if (!this.#known) return;
    const { season, player } = this.#known;
    download("darkforest-deadline.ics", "text/calendar", calendarFile(season, player));
  }
}

/**
 * @param {Season} season
 * @param {Player} player
 */
function heading(season, player) {
  const state = player.active ? badge("good", "Still in") : badge("bad", "Out");
  const figures = [
    isRated(season.settings) && stat("Rating", ratingOf(player)),
    season.settings.matches.enabled && stat("Points", figure(player.points)),
    season.settings.mode !== "MODE_ARENA_ONLY" && stat("Survived", span(player.survived_seconds)),
    Number(player.reward) > 0 && stat("Reward", figure(player.reward)),
  ];
  const won = season.winner === player.name && html("p", { class: "winner" }, "★ You won");
  const out = !player.active && html("p", { class: "lead" }, whyOut(player));
  const eyebrow = [state, nameOf(season.settings.name)];
  return hero(eyebrow, nameOf(player.name), won, out, html("dl", { class: "figures" }, figures));
}

/** @param {Player} player */
function whyOut({ out_cause: cause, out_at: time }) {
  const what = cause === "OUT_CAUSE_BANNED" ? "were banned" : OUT_CAUSES[cause];
  return `You ${what} on ${instant(time)}.`;
}

/**
 * @param {Season} season
 * @param {Player} player
 */
function timesOf(season, player) {
  const { deadline, grace_opens_at: grace } = player;
  if (!player.active) return html("p", {}, "You are out, so you have no deadline.");
  if (season.state === "SEASON_STATE_ENDED") return html("p", {}, "The season is over.");
  return html(
    "dl",
    { class: "figures" },
    stat("Deadline in", countdown(deadline), instant(deadline)),
    now() < Number(grace)
      ? stat("Grace opens in", countdown(grace), instant(grace))
      : stat("Grace", "open", "This is the safest time to check in"),
  );
}

/**
 * @param {Season} season
 * @param {Account} account
 * @param {() => Promise<void>} reload
 */
function tokenPanel(season, account, reload) {
  const token = account.token ?? "";
  const saveToken = () =>
    download(`darkforest-season-${season.id}.token`, "text/plain", `${token}\n`);
  const saveReceipts = () => {
    const lines = account.receipts.map((receipt) => `${JSON.stringify(receipt)}\n`);
    download("receipts.jsonl", "application/jsonl", lines.join(""));
  };
  const leave = () => {
    if (!confirm("Forget your token in this browser? You can come back only with a copy of it."))
      return;
    account.use(undefined);
    void reload();
  };
  return panel(
    "Your token",
    { class: "token" },
    html(
      "p",
      {},
      "Whoever has it can play as you. This browser keeps it: save a copy for your bot and your other devices.",
    ),
    html("details", {}, html("summary", {}, "Show the token"), copyable(token)),
    html(
      "div",
      { class: "actions" },
      button("Save token", saveToken),
      button("Save receipts", saveReceipts),
      button("Sign out", leave),
    ),
  );
}
