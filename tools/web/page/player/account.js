import { ask, isRefusal } from "../lib/api.js";
import { Kept } from "../lib/kept.js";
import { drawBytes, toHex } from "../lib/tokens.js";

/** @import {PlayerReply, Receipt, Season} from "../lib/types.js" */

/**
 * A player and their season as the registry showed them, with the token that asked. Whatever is
 * done from it is done as that player, whoever another tab has signed in since.
 * @typedef {PlayerReply & {token: string, season: Season}} Situation
 */

/**
 * Who this browser plays as in one season. It holds nothing in memory, so every tab agrees. A new
 * token is saved before it is registered, so that a lost reply cannot lose the player.
 */
export class Account {
  #season;
  /** @type {Kept<string>} Empty after signing out. */
  #token;
  /** @type {Kept<string>} The token of a registration that has not been answered. */
  #joining;
  /** @type {Kept<Receipt[]>} */
  #receipts;

  /** @param {number} season */
  constructor(season) {
    this.#season = season;
    this.#token = new Kept(season, "token");
    this.#joining = new Kept(season, "joining");
    this.#receipts = new Kept(season, "receipts");
  }

  get token() {
    return this.#token.get();
  }

  get receipts() {
    return this.#receipts.get() ?? [];
  }

  /** @param {Receipt} receipt */
  keep(receipt) {
    this.#receipts.set([...this.receipts, receipt]);
  }

  /** @param {string} token Of a player. */
  async signIn(token) {
    await this.#checkNobodyIsIn();
    this.#use(token);
  }

  /** @param {string} token Of the player who means to leave. */
  signOut(token) {
    if (this.token === token) this.#token.set("");
  }

  /** @param {Record<string, string>} fields Of a RegisterRequest. */
  async join(fields) {
    await this.#checkNobodyIsIn();
    const token = this.#joining.get() ?? toHex(drawBytes());
    this.#joining.set(token);
    const body = { ...fields, token };
    const { receipt } = await ask(`seasons/${this.#season}/register`, { body });
    this.#use(token);
    this.keep(receipt);
  }

  /**
   * Signs in with a token that this browser has already: that of a registration whose reply was
   * lost, or in a final, that of the season in which the place was won.
   */
  async resume() {
    const tokens = [this.#joining.get()];
    for (let earlier = this.#season - 1; earlier > 0 && this.token === undefined; earlier--) {
      tokens.push(new Account(earlier).token);
    }
    try {
      for (const token of new Set(tokens)) {
        if (token && (await this.#isPlayer(token))) return await this.signIn(token);
      }
    } catch {
      // Someone is signed in, or it cannot be told. Sending the form again is safe either way.
    }
  }

  /** @param {string} token */
  #use(token) {
    this.#token.set(token);
    if (this.#joining.get() === token) this.#joining.forget();
  }

  /** This browser may hold the only copy of a token, so one that works is never overwritten. */
  async #checkNobodyIsIn() {
    if (this.token && (await this.#isPlayer(this.token))) {
      throw new Error("another tab has signed this browser in; sign out there first");
    }
  }

  /** @param {string} token */
  #isPlayer(token) {
    return ask(`seasons/${this.#season}/player`, { token }).then(
      () => true,
      (error) => (isRefusal(error) ? false : Promise.reject(error)),
    );
  }
}
