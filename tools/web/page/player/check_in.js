import { isRefusal } from "../lib/api.js";
import { countdown, now } from "../lib/clock.js";
import { fill, html, refresh } from "../lib/dom.js";
import { button } from "../lib/parts.js";
import { counted, sentence, span } from "../lib/words.js";
import { die, effectOf, verdictOf } from "./rolls.js";

/** @import {CheckInSettings, Player, Season} from "../lib/types.js" */
/** @import {Account} from "./account.js" */

/**
 * The one button. After a roll it gives way to the outcome until that is dismissed, so that a
 * second press cannot land on the next check-in.
 */
export class CheckIn {
  #label = html("span");
  #button = button(this.#label, (event) => this.#press(event), { class: "check-in" });
  #problem = html("p", { class: "problem", role: "alert" });
  #outcome = html("div", { class: "rolled", role: "status" });
  element = html("div", {}, this.#button, this.#outcome, this.#problem);
  #sending = false;
  /** @type {{season: Season, player: Player} | undefined} */
  #known;
  #account;
  #reload;

  /**
   * @param {Account} account
   * @param {() => Promise<void>} reload Fetches the player anew.
   */
  constructor(account, reload) {
    this.#account = account;
    this.#reload = reload;
  }

  /**
   * @param {Season} season
   * @param {Player} player
   */
  update(season, player) {
    this.#known = { season, player };
    if (this.#account.missedReply(player)) void this.#send(this.#known, { pressed: false });
    this.show();
  }

  /** Brings the button up to the present second. */
  show() {
    if (!this.#known) return;
    const { season, player } = this.#known;
    const { start, check_in: settings } = season.settings;
    const waiting = now() < Number(start);
    const early = now() < Number(player.grace_opens_at);
    const over = !player.active || season.state === "SEASON_STATE_ENDED";
    this.#button.hidden = over || this.#outcome.hasChildNodes();
    this.#button.disabled = waiting || this.#sending;
    this.#button.classList.toggle("primary", !early);
    const risk = html("small", {}, riskOf(settings, player, early));
    if (waiting) refresh(this.#label, html("b", {}, "Check-ins open in ", countdown(start)));
    else if (this.#sending) refresh(this.#label, html("b", {}, "Rolling…"), risk);
    else refresh(this.#label, html("b", {}, early ? "⚠ Check in early" : "Check in"), risk);
  }

  /** @param {Event} event */
  #press(event) {
    const laterClick = event instanceof MouseEvent && event.detail > 1;
    if (this.#known && !laterClick) void this.#send(this.#known, { pressed: true });
  }

  /**
   * Without a press, this only asks what became of an earlier one, and never rolls.
   * @param {{season: Season, player: Player}} known
   * @param {{pressed: boolean}} cause
   */
  async #send({ season, player }, { pressed }) {
    if (this.#sending) return;
    this.#sending = true;
    this.#problem.textContent = "";
    this.show();
    try {
      const settings = season.settings.check_in;
      const roll = await (pressed
        ? this.#account.checkIn(player, settings)
        : this.#account.sendCheckIn(player, settings));
      const words = html("p", {}, effectOf(roll), verdictOf(roll, this.#account.proofOf(roll)));
      fill(
        this.#outcome,
        die(roll),
        words,
        button("Done", (event) => this.#dismiss(event)),
      );
    } catch (error) {
      const retry = " It is safe to press again: this check-in cannot roll twice.";
      const lapsed = !pressed && isRefusal(error) && error.reason === "wrong_nonce";
      this.#problem.textContent = lapsed
        ? "Your last press was not answered. Look at your rolls and deadline before you press again."
        : sentence(error) + (isRefusal(error) ? "" : retry);
    }
    await this.#reload();
    this.#sending = false;
    this.show();
  }

  /** @param {Event} event */
  #dismiss(event) {
    if (event instanceof MouseEvent && event.detail > 1) return;
    fill(this.#outcome);
    this.show();
  }
}

/**
 * @param {CheckInSettings} settings
 * @param {Player} player
 * @param {boolean} early
 */
function riskOf(settings, player, early) {
  const chance = (settings.disqualification_chance / settings.precision).toLocaleString("en", {
    style: "percent",
    maximumSignificantDigits: 3,
  });
  const luck = span(settings.outcome_range * Number(settings.outcome_unit_seconds));
  const roll = `Any roll has a ${chance} chance of putting you out.`;
  const gain = `Adds ${span(settings.interval_seconds)}, give or take up to ${luck}`;
  if (!early) return `${gain}. ${roll}`;
  const streak = player.early_streak + 1;
  const multiplied =
    streak > 1 ? ` × ${streak}, for ${counted(streak, "early check-in")} in a row` : "";
  const cap = `to at most ${span(settings.early_cap_seconds)} from now`;
  const debuff = "If bad luck leaves your deadline in the past, you are out.";
  return `Grace has not opened. ${gain}${multiplied}, ${cap}. ${debuff} ${roll}`;
}
