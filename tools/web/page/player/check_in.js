import { countdown, now } from "../lib/clock.js";
import { html, refresh } from "../lib/dom.js";
import { button } from "../lib/parts.js";
import { counted, instant, sentence, span } from "../lib/words.js";
import { die, effectOf, verdictOf } from "./rolls.js";

/** @import {CheckedIn} from "../lib/types.js" */
/** @import {Situation} from "./account.js" */
/** @import {Roller} from "./roller.js" */

/** How long a roll's card stays if grace is open again at once, or all is over. */
const SHORTEST_CARD_SECONDS = 5;
/** How long the button waits after it takes a card's place, where a finger may be on its way. */
const STEADY_MS = 1000;

/**
 * The one button. After a roll it gives way to a card with the outcome, so that a second press
 * cannot land on the next check-in. The card goes when it is dismissed, or when grace opens.
 */
export class CheckIn {
  element = html("div");
  #busy = false;
  #cardSeenAt = -Infinity;
  /** Why the last press failed. It is out of date once the player's latest roll is another. */
  #failure = { words: "", latestRoll: "" };
  #situation;
  #roller;
  #reload;

  /**
   * @param {Situation} situation
   * @param {Roller} roller
   * @param {() => Promise<void>} reload Fetches the player anew.
   */
  constructor(situation, roller, reload) {
    this.#situation = situation;
    this.#roller = roller;
    this.#reload = reload;
  }

  /** @param {Situation} situation */
  update(situation) {
    this.#situation = situation;
    if (this.#roller.missedReply(situation)) void this.#run(() => this.#roller.recover(situation));
    this.show();
  }

  /** Brings it up to the present second. */
  show() {
    const { season, player, check_ins: rolls } = this.#situation;
    const over = !player.active || season.state === "SEASON_STATE_ENDED";
    const early = now() < Number(player.grace_opens_at);
    const roll = rolls[0]?.checked_in;
    const news = this.#roller.news.get();
    const isNews = news !== undefined && news.secret === roll?.secret;
    if (isNews && ((early && !over) || now() < news.learnedAt + SHORTEST_CARD_SECONDS)) {
      this.#cardSeenAt = performance.now();
      return refresh(this.element, this.#card(roll));
    }
    const failure = this.#failure.latestRoll === (roll?.secret ?? "") && this.#failure.words;
    const unanswered =
      !over &&
      this.#roller.wouldRepeat(this.#situation) &&
      "Your last press was not answered. It is safe to press again: this check-in cannot roll twice.";
    const problem = this.#busy ? "" : [failure, unanswered].filter(Boolean).join(" ");
    refresh(
      this.element,
      !over && this.#button(early),
      problem !== "" && html("p", { class: "problem", role: "alert" }, problem),
    );
  }

  /** @param {boolean} early */
  #button(early) {
    const shown = this.#situation;
    const { start } = shown.season.settings;
    const waiting = now() < Number(start);
    const action = this.#busy ? "Checking in…" : early ? "⚠ Check in early" : "Check in";
    const label = waiting
      ? html("b", {}, "Check-ins open in ", countdown(start))
      : [html("b", {}, action), html("small", {}, riskOf(shown, early))];
    return button(label, () => this.#run(() => this.#roller.checkIn(shown, agreeToEarly)), {
      class: early ? "check-in" : "check-in primary",
      disabled: waiting || this.#busy || performance.now() < this.#cardSeenAt + STEADY_MS,
    });
  }

  /** @param {CheckedIn} roll */
  #card(roll) {
    const proof = this.#roller.proofOf(roll);
    const dismiss = () => {
      this.#cardSeenAt = performance.now();
      this.#roller.news.forget();
      this.show();
    };
    const title = html("b", {}, proof ? "You have checked in." : "You have already checked in.");
    const words = html("p", {}, title, effectOf(roll), verdictOf(roll, proof));
    const attributes = { class: "rolled", role: "status" };
    return html("div", attributes, die(roll), words, button("Done", dismiss));
  }

  /** @param {() => Promise<void>} work */
  async #run(work) {
    if (this.#busy) return;
    this.#busy = true;
    this.#failure = {
      words: "",
      latestRoll: this.#situation.check_ins[0]?.checked_in.secret ?? "",
    };
    this.show();
    try {
      await work();
      await this.#reload();
    } catch (error) {
      this.#failure.words = sentence(error);
    }
    this.#busy = false;
    this.show();
  }
}

/** @param {Situation} situation */
function agreeToEarly(situation) {
  const opens = `This is early: grace opens on ${instant(situation.player.grace_opens_at)}.`;
  return confirm(`${opens}\n\n${riskOf(situation, true)}\n\nCheck in now?`);
}

/**
 * @param {Situation} situation
 * @param {boolean} early
 */
function riskOf({ season, player }, early) {
  const settings = season.settings.check_in;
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
  return `${gain}${multiplied}, ${cap}. ${debuff} ${roll}`;
}
