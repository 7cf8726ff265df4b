import { ask, isRefusal } from "../lib/api.js";
import { now } from "../lib/clock.js";
import { Kept } from "../lib/kept.js";
import { drawBytes } from "../lib/tokens.js";

/** @import {CheckedIn, CheckInSettings, Receipt} from "../lib/types.js" */
/** @import {Account, Situation} from "./account.js" */

/**
 * @typedef {object} Pending A WebCheckIn that has not been answered.
 * @property {string} nonce
 * @property {string} entropy
 * @property {string} commitment
 * @property {string} address
 * @property {CheckInSettings} settings
 */
/**
 * @typedef {object} Proof What this browser saw of one roll.
 * @property {string} commitment As it was before the roll.
 * @property {Receipt} receipt
 * @property {string} fault What did not add up; empty if all did.
 * @property {boolean} [sequenced] Whether the season had a sequencer, whose value goes unchecked.
 */
/** @typedef {{secret: string, learnedAt: number}} News The roll that answered the last press. */

// Each try shows the registry a roll that it could refuse, so there are few.
const MOST_TRIES = 3;

/**
 * Makes one player's check-ins. Each is saved before it is sent, so that sending it again, even from
 * another tab or after a crash, repeats it.
 */
export class Roller {
  /** @type {Kept<Pending>} */
  #pending;
  /** @type {Kept<Record<string, Proof>>} By the secret that the roll revealed. */
  #proofs;
  #account;
  #path;

  /**
   * @param {Account} account
   * @param {Situation} situation
   */
  constructor(account, { season, player }) {
    this.#account = account;
    this.#path = `seasons/${season.id}`;
    this.#pending = new Kept(season.id, `pending/${player.address}`);
    this.#proofs = new Kept(season.id, "proofs");
    /** @type {Kept<News>} */
    this.news = new Kept(season.id, `news/${player.address}`);
  }

  /** @param {CheckedIn} roll */
  proofOf(roll) {
    return this.#proofs.get()?.[roll.secret];
  }

  /**
   * Whether a press now would repeat a check-in that has not been answered.
   * @param {Situation} situation
   */
  wouldRepeat({ player }) {
    return this.#pending.get()?.commitment === player.commitment;
  }

  /**
   * Whether the nonce has moved on from a check-in that has not been answered.
   * @param {Situation} situation
   */
  missedReply({ player }) {
    return Number(this.#pending.get()?.nonce) < Number(player.nonce);
  }

  /**
   * Finds out what became of that check-in, and never rolls.
   * @param {Situation} situation
   */
  async recover(situation) {
    const pending = this.#pending.get();
    if (!pending) return;
    const roll = rollSince(situation, pending.nonce);
    // The registry repeats its reply to the latest check-in.
    if (roll?.entropy === pending.entropy) return this.#send(pending, situation.token);
    this.#pending.forget();
    if (!roll) throw new Error("your last press was not answered, and rolled nothing");
    this.#tell(roll);
  }

  /**
   * Makes the check-in that the player was offered, unless it has been made. If the registry replaces
   * their secret, as it does after a restart, this starts again with fresh entropy.
   * @param {Situation} shown What they saw as they pressed.
   * @param {(fresh: Situation) => boolean} agree Asks whether to go on although it is early.
   */
  async checkIn(shown, agree) {
    const { token } = shown;
    for (let tries = 0, agreed = false; ; ) {
      const { season } = await ask(this.#path);
      /** @type {Situation} */
      const fresh = { ...(await ask(`${this.#path}/player`, { token })), token, season };
      const pending = this.#pending.get();
      if (pending && rollSince(fresh, pending.nonce)) return this.recover(fresh);
      const made = rollSince(fresh, shown.player.nonce);
      if (made) return this.#tell(made);
      const { nonce, commitment, address, grace_opens_at: grace } = fresh.player;
      if (!agreed && Number(fresh.now_ms) / 1000 < Number(grace)) {
        agreed = agree(fresh);
        if (agreed) continue;
        return;
      }
      const entropy = pending?.commitment === commitment ? pending.entropy : drawBytes();
      const settings = season.settings.check_in;
      try {
        return await this.#send({ nonce, entropy, commitment, address, settings }, token);
      } catch (error) {
        const isStale = isRefusal(error) && error.reason === "wrong_nonce";
        if (!isStale || ++tries === MOST_TRIES) throw error;
      }
    }
  }

  /**
   * @param {Pending} pending
   * @param {string} token
   */
  async #send(pending, token) {
    this.#pending.set(pending);
    try {
      const { response, fault } = await ask(`${this.#path}/check-in`, { token, body: pending });
      const { check_in: roll, receipt } = response;
      const { commitment, settings } = pending;
      const proof = { commitment, receipt, fault, sequenced: settings.sequencer };
      this.#proofs.set({ ...this.#proofs.get(), [roll.secret]: proof });
      this.#account.keep(receipt);
      this.#tell(roll);
      this.#pending.forget();
    } catch (error) {
      if (isRefusal(error)) this.#pending.forget();
      throw error;
    }
  }

  /** @param {CheckedIn} roll */
  #tell({ secret }) {
    this.news.set({ secret, learnedAt: now() });
  }
}

/**
 * The player's latest roll, if it used this nonce or a later one.
 * @param {Situation} situation
 * @param {string} nonce
 */
function rollSince({ check_ins: [latest] }, nonce) {
  return latest && Number(latest.checked_in.nonce) >= Number(nonce) ? latest.checked_in : undefined;
}
