import { countdown, now } from "../lib/clock.js";
import { download, html, refresh } from "../lib/dom.js";
import { button, copyable, empty, panel, stat } from "../lib/parts.js";
import { instant } from "../lib/words.js";
import { calendarFile } from "./calendar.js";
import { CheckIn } from "./check_in.js";
import { tokenFileOf } from "./kit.js";
import { PlayerRecord } from "./record.js";
import { Roller } from "./roller.js";
import { howToCheck, rollEntry } from "./rolls.js";
import { takesSubmissions } from "./terms.js";
import { Workshop } from "./workshop.js";

/** @import {SeasonVisit} from "../main.js" */
/** @import {Account, Situation} from "./account.js" */

/** A player's own page: their deadline and rolls, their bot, its matches, and their token. */
export class Dashboard {
  #times = html("div", { class: "times" });
  #rolls = html("div");
  #situation;
  #roller;
  #checkIn;
  #record;
  #workshop;

  /**
   * @param {SeasonVisit} visit
   * @param {Situation} situation
   * @param {Account} account
   * @param {() => Promise<void>} reload Fetches the player anew.
   */
  constructor(visit, situation, account, reload) {
    const { season, player, token } = situation;
    this.#situation = situation;
    /** What it was laid out for. */
    this.bots = season.settings.bots;
    this.#roller = new Roller(account, situation);
    this.#checkIn = new CheckIn(situation, this.#roller, reload);
    this.#record = new PlayerRecord(visit, player, { token, isOwn: true });
    this.#workshop = takesSubmissions(season) && new Workshop(visit, situation, account);
    const isTimed = season.settings.mode !== "MODE_ARENA_ONLY";
    const wide = [
      isTimed && panel("Your deadline", {}, this.#times, this.#checkIn.element),
      this.#workshop && this.#workshop.bench,
      this.#record.matches,
      isTimed && panel("Your rolls", {}, this.#rolls, howToCheck(season.id, visit.site)),
    ];
    const narrow = [this.#workshop && this.#workshop.shelf, this.#tokenPanel(account, reload)];
    const columns = [html("div", {}, wide), html("div", {}, narrow)];
    this.element = html(
      "div",
      {},
      this.#record.top,
      html("div", { class: "column split" }, columns),
    );
  }

  get token() {
    return this.#situation.token;
  }

  /** @param {Situation} situation */
  update(situation) {
    this.#situation = situation;
    this.#record.update(situation);
    if (this.#workshop) this.#workshop.update(situation);
    this.#checkIn.update(situation);
    const entries = situation.check_ins.map((roll) =>
      rollEntry(situation.player, roll, this.#roller.proofOf(roll.checked_in)),
    );
    refresh(this.#rolls, entries.length ? entries : empty("You have not checked in."));
    this.show();
  }

  /** Brings it up to the present second. */
  show() {
    refresh(this.#times, timesOf(this.#situation));
    this.#checkIn.show();
  }

  /**
   * @param {Account} account
   * @param {() => Promise<void>} reload
   */
  #tokenPanel(account, reload) {
    const { token, season } = this.#situation;
    const saveToken = () => download(tokenFileOf(season.id), "text/plain", `${token}\n`);
    const saveReceipts = () => {
      // The log's head is a receipt too, for all that has happened so far.
      const receipts = [...account.receipts, this.#situation.season.head];
      const lines = receipts.map((receipt) => `${JSON.stringify(receipt)}\n`);
      download("receipts.jsonl", "application/jsonl", lines.join(""));
    };
    const leave = () => {
      if (!confirm("Forget your token in this browser? You can come back only with a copy of it."))
        return;
      account.signOut(token);
      void reload();
    };
    const advice =
      "Whoever has it can play as you. This browser keeps it: save a copy, for your other " +
      "devices and in case this one forgets.";
    const actions = [
      button("Save token", saveToken),
      button("Save receipts", saveReceipts),
      button("Sign out", leave),
    ];
    return panel(
      "Your token",
      { class: "token" },
      html("p", {}, advice),
      html("details", {}, html("summary", {}, "Show the token"), copyable(token)),
      html("div", { class: "actions" }, actions),
    );
  }
}

/** @param {Situation} situation */
function timesOf({ season, player }) {
  const { deadline, grace_opens_at: grace } = player;
  if (!player.active) return html("p", {}, "You are out, so you have no deadline.");
  if (season.state === "SEASON_STATE_ENDED") return html("p", {}, "The season is over.");
  const figures = [
    stat("Deadline in", countdown(deadline), instant(deadline)),
    now() < Number(grace)
      ? stat("Grace opens in", countdown(grace), instant(grace))
      : stat("Grace", "open", "This is the safest time to check in"),
  ];
  const save = () =>
    download("darkforest-deadline.ics", "text/calendar", calendarFile(season, player));
  return [html("dl", { class: "figures" }, figures), button("Add to calendar", save)];
}
