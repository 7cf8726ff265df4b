import { ApiError, ask, isRefusal } from "../lib/api.js";
import { now } from "../lib/clock.js";
import { Kept } from "../lib/kept.js";
import { drawBytes, toHex } from "../lib/tokens.js";

/** @import {CheckedIn, CheckInSettings, Player, PlayerReply, Receipt} from "../lib/types.js" */

/**
 * @typedef {{nonce: string, entropy: string, commitment: string, address: string}} Pending
 * @typedef {object} Proof What this browser saw of one roll.
 * @property {string} commitment As it was before the roll.
 * @property {Receipt} receipt
 * @property {string} fault What did not add up; empty if all did.
 * @property {boolean} [sequenced] Whether the season had a sequencer, whose value goes unchecked.
 */

// Each try shows the registry a roll that it could refuse, so there are few.
const MOST_TRIES = 3;

/**
 * One player of one season, as this browser knows them. Whatever a write depends on is saved before
 * the write is sent, so that sending it again, even from another tab or after a crash, repeats it.
 */
export class Account {
  #path;
  /** @type {Kept<string>} */
  #token;
  /** @type {Kept<string>} The token of a registration that has not been answered. */
  #joining;
  /** @type {Kept<Pending>} The check-in that has not been answered. */
  #pending;
  /** @type {Kept<Record<string, Proof>>} By the secret that the roll revealed. */
  #proofs;
  /** @type {Kept<Receipt[]>} */
  #receipts;

  /** @param {number} season */
  constructor(season) {
    this.#path = `seasons/${season}`;
    this.#token = new Kept(season, "token");
    this.#joining = new Kept(season, "joining");
    this.#pending = new Kept(season, "pending");
    this.#proofs = new Kept(season, "proofs");
    this.#receipts = new Kept(season, "receipts");
  }

  get token() {
    return this.#token.get();
  }

  get receipts() {
    return this.#receipts.get() ?? [];
  }

  /** @param {CheckedIn} roll */
  proofOf(roll) {
    return this.#proofs.get()?.[roll.secret];
  }

  /** @param {string | undefined} token Of the player to be from now on, if any. */
  use(token) {
    this.#joining.forget();
    this.#pending.forget();
    if (token) this.#token.set(token);
    else this.#token.forget();
  }

  /** @param {Record<string, string>} fields Of a RegisterRequest. */
  async join(fields) {
    const token = this.#joining.get() ?? toHex(drawBytes());
    this.#joining.set(token);
    const { receipt } = await ask(`${this.#path}/register`, { body: { ...fields, token } });
    this.use(token);
    this.#keep(receipt);
  }

  /** Finds out whether a registration whose reply was lost went through. */
  async resumeJoining() {
    const token = this.#joining.get();
    if (!token) return;
    // If it cannot be told, the form is shown, and sending that again is safe.
    await ask(`${this.#path}/player`, { token }).then(
      () => this.use(token),
      () => {},
    );
  }

  /**
   * Whether the nonce has moved on from a check-in whose reply never came. Sending that again
   * cannot roll: it fetches the reply, or is refused.
   * @param {Player} player
   */
  missedReply(player) {
    const pending = this.#pending.get();
    return pending !== undefined && Number(pending.nonce) < Number(player.nonce);
  }

  /**
   * Checks in. If the registry has replaced the player's secret, as it does after a restart, this
   * starts again with fresh entropy, unless another check-in came first or it would now be early.
   * @param {Player} player As they were shown when the button was pressed.
   * @param {CheckInSettings} settings
   * @returns {Promise<CheckedIn>}
   */
  async checkIn(player, settings) {
    const wasEarly = now() < Number(player.grace_opens_at);
    for (let tries = 1; ; tries++) {
      const { nonce } = this.#pending.get() ?? player;
      try {
        return await this.sendCheckIn(player, settings);
      } catch (error) {
        if (!isRefusal(error) || error.reason !== "wrong_nonce" || tries === MOST_TRIES)
          throw error;
      }
      /** @type {PlayerReply} */
      const fresh = await ask(`${this.#path}/player`, { token: this.token });
      if (fresh.check_ins.some((roll) => Number(roll.checked_in.nonce) >= Number(nonce))) {
        const words = "another check-in of yours came first, so this one rolled nothing";
        throw new ApiError(409, "wrong_nonce", words);
      }
      if (!wasEarly && Number(fresh.now_ms) / 1000 < Number(fresh.player.grace_opens_at)) {
        throw new ApiError(409, "too_early", "your deadline has just moved, so nothing was rolled");
      }
      player = fresh.player;
    }
  }

  /**
   * Sends the check-in that has not been answered, or else a new one, once.
   * @param {Player} player
   * @param {CheckInSettings} settings
   * @returns {Promise<CheckedIn>}
   */
  async sendCheckIn({ nonce, commitment, address }, { sequencer }) {
    const pending = this.#pending.get() ?? { nonce, commitment, address, entropy: drawBytes() };
    this.#pending.set(pending);
    try {
      const call = { token: this.token, body: pending };
      const { response, fault } = await ask(`${this.#path}/check-in`, call);
      const { check_in: roll, receipt } = response;
      const proof = { commitment: pending.commitment, receipt, fault, sequenced: sequencer };
      this.#proofs.set({ ...this.#proofs.get(), [roll.secret]: proof });
      this.#keep(receipt);
      this.#pending.forget();
      return roll;
    } catch (error) {
      if (isRefusal(error)) this.#pending.forget();
      throw error;
    }
  }

  /** @param {Receipt} receipt */
  #keep(receipt) {
    this.#receipts.set([...this.receipts, receipt]);
  }
}
