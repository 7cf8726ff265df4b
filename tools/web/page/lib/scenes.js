/** A run of scenes on one page, in which starting each one stops the one before. */
export class Scenes {
  #current = new AbortController();

  /** @param {AbortSignal} signal Stops whichever is running. */
  constructor(signal) {
    this.signal = signal;
  }

  /** The signal of a new scene. */
  next() {
    this.#current.abort();
    this.#current = new AbortController();
    return AbortSignal.any([this.signal, this.#current.signal]);
  }
}
