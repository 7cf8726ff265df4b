import { ask, isRefusal } from "../lib/api.js";
import { Kept } from "../lib/kept.js";
import { drawBytes, toHex } from "../lib/tokens.js";

/** @import {CheckedIn, Player, Receipt} from "../lib/types.js" */

/**
 * @typedef {{nonce: string, entropy: string, commitment: string, address: string}} Pending
 * @typedef {object} Proof What this browser saw of one roll.
 * @property {string} commitment As it was before the roll.
 * @property {Receipt} receipt
 * @property {string} fault What did not add up; empty if all did.
 */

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
   * Whether a check-in has been rolled whose reply never came. Asking again then only fetches it.
   * @param {Player} player
   */
  missedReply(player) {
    const pending = this.#pending.get();
    return pending !== undefined && Number(pending.nonce) < Number(player.nonce);
  }

  /**
   * Checks in, or repeats the check-in that has not been answered.
   * @param {Player} player
   * @returns {Promise<CheckedIn>}
   */
  async checkIn({ nonce, commitment, address }) {
    const pending = this.#pending.get() ?? { nonce, commitment, address, entropy: drawBytes() };
    this.#pending.set(pending);
    try {
      const call = { token: this.token, body: pending };
      const { response, fault } = await ask(`${this.#path}/check-in`, call);
      const { check_in: roll, receipt } = response;
      const proof = { commitment: pending.commitment, receipt, fault };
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
