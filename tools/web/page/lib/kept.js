/**
 * A value that this browser keeps, and that all its tabs share.
 * @template Value
 */
export class Kept {
  #key;

  /**
   * @param {number} season
   * @param {string} name
   */
  constructor(season, name) {
    this.#key = `darkforest/season-${season}/${name}`;
  }

  /** @returns {Value | undefined} */
  get() {
    return JSON.parse(localStorage.getItem(this.#key) ?? "null") ?? undefined;
  }

  /** @param {Value} value */
  set(value) {
    localStorage.setItem(this.#key, JSON.stringify(value));
  }

  forget() {
    localStorage.removeItem(this.#key);
  }
}
