// A player's rolls, each with all that is needed to check it.

import { html } from "../lib/dom.js";
import { badge } from "../lib/parts.js";
import { toHex } from "../lib/tokens.js";
import { instant, OUT_CAUSES, sentence, span } from "../lib/words.js";
import { shellLines } from "./kit.js";

/** @import {CheckedIn, Player, RollEvent, Site} from "../lib/types.js" */
/** @import {Proof} from "./roller.js" */

/** @param {CheckedIn} roll */
export function die({ outcome }) {
  const face = `${["−", "", "+"][Math.sign(outcome) + 1]}${Math.abs(outcome)}`;
  return html("span", { class: `die ${outcome > 0 ? "good" : "bad"}` }, face);
}

/** @param {CheckedIn} roll */
export function effectOf({ out_cause: cause, shift_seconds: shift, early_streak: streak }) {
  if (cause in OUT_CAUSES) return `You went out: you ${OUT_CAUSES[cause]}.`;
  const early = streak > 0 ? ` Your early streak is ${streak}.` : "";
  return `Your deadline moved ${span(shift, 4)} ${Number(shift) < 0 ? "sooner" : "later"}.${early}`;
}

/**
 * @param {CheckedIn} roll
 * @param {Proof | undefined} proof
 */
export function verdictOf(roll, proof) {
  if (!proof) return badge("plain", "made elsewhere");
  if (proof.fault) return badge("bad", "✕ fails its proof");
  const unchecked = proof.sequenced || /[^0]/.test(toHex(roll.sequencer_value));
  return unchecked ? badge("plain", "sequencer's value not checked") : badge("good", "✓ verified");
}

/**
 * @param {Player} player
 * @param {RollEvent} event
 * @param {Proof | undefined} proof
 */
export function rollEntry(player, { time, checked_in: roll }, proof) {
  const inputs = Object.entries({
    Commitment: proof && toHex(proof.commitment),
    Secret: toHex(roll.secret),
    "Your entropy": toHex(roll.entropy),
    Sequencer: toHex(roll.sequencer_value),
    Nonce: roll.nonce,
    Address: player.address,
    Receipt: proof && `event ${proof.receipt.event}, head ${toHex(proof.receipt.head)}`,
  }).map(([label, value]) => value && [html("dt", {}, label), html("dd", {}, value)]);
  const words = html("span", {}, effectOf(roll), html("small", {}, instant(time)));
  return html(
    "details",
    { class: "roll", "data-key": roll.secret },
    html("summary", {}, die(roll), words, verdictOf(roll, proof)),
    proof?.fault && html("p", { class: "problem" }, sentence(proof.fault)),
    html("dl", { class: "proof" }, inputs),
  );
}

/**
 * @param {number} season
 * @param {Site} site
 */
export function howToCheck(season, site) {
  const say = (/** @type {string} */ words) => html("p", {}, words);
  const formula = [
    "commitment = keccak256(secret)",
    "random = keccak256(secret ‖ entropy ‖ sequencer)",
    "roll = keccak256(random ‖ nonce ‖ address)",
  ];
  const commands = [
    "darkforest export season -o season.export",
    "darkforest audit season.export --receipts .",
  ];
  return html(
    "details",
    { class: "aside" },
    html("summary", {}, "How to check a roll"),
    say("The registry commits to a secret before you add your entropy, so neither picks the roll:"),
    html("pre", {}, formula.join("\n")),
    say(
      "This page's server checks each roll made here, except for a sequencer's value. To check " +
        "them yourself, press “Save receipts”, put the file in a folder of its own, and run there:",
    ),
    shellLines(season, site, commands),
  );
}
