import { isRefusal } from "../lib/api.js";
import { html, refresh } from "../lib/dom.js";
import { button, empty } from "../lib/parts.js";
import { sentence } from "../lib/words.js";

/** @import {Child} from "../lib/dom.js" */

/**
 * @typedef {object} Page
 * @property {Child} contents
 * @property {string} next The token of the page that follows; empty on the last.
 * @property {string} [count] How long the whole list is, in words.
 */

/**
 * A list that is shown a page at a time. It goes by the API's page tokens, so that nothing is missed
 * or repeated while the list changes, and keeps them in the browser's history for Back and Reload.
 */
export class Pager {
  element = html("div", {}, empty("Loading…"));
  /** @type {string[]} Of each page after the first, up to the one shown. */
  #tokens;
  #next = "";
  /** Loads are made in turn, so that every press counts. */
  #queue = Promise.resolve();
  #reloadWaits = false;
  #note = "";
  #list;
  #signal;

  /**
   * @param {object} list
   * @param {string} list.name Tells it from the other lists on the page.
   * @param {[string, string]} list.labels Of the buttons that go back and on.
   * @param {(token: string) => Promise<Page>} list.load
   * @param {AbortSignal} signal
   */
  constructor(list, signal) {
    this.#list = list;
    this.#signal = signal;
    this.#tokens = history.state?.[list.name] ?? [];
  }

  reload() {
    if (this.#reloadWaits) return;
    this.#reloadWaits = true;
    this.#enqueue(() => {
      this.#reloadWaits = false;
      return this.#tokens;
    });
  }

  restart() {
    this.#turn(() => []);
  }

  /** @param {() => string[]} tokens */
  #turn(tokens) {
    this.#note = "";
    this.#enqueue(tokens);
  }

  /** @param {() => string[]} tokens */
  #enqueue(tokens) {
    this.#queue = this.#queue.then(() => this.#load(tokens()));
  }

  /**
   * @param {string[]} tokens
   * @returns {Promise<void>}
   */
  async #load(tokens) {
    try {
      const page = await this.#list.load(tokens.at(-1) ?? "");
      if (this.#signal.aborted) return;
      if (tokens !== this.#tokens) {
        history.replaceState({ ...history.state, [this.#list.name]: tokens }, "");
      }
      this.#tokens = tokens;
      this.#next = page.next;
      this.#show(page);
    } catch (error) {
      if (!isRefusal(error) || error.reason !== "list_moved") {
        return refresh(this.element, empty(sentence(error)));
      }
      this.#note = "The list has changed too much to go on, so here is its first page again.";
      return this.#load([]);
    }
  }

  /** @param {Page} page */
  #show({ contents, next, count }) {
    const isFirst = this.#tokens.length === 0;
    const back = () => this.#turn(() => this.#tokens.slice(0, -1));
    const on = () => this.#turn(() => [...this.#tokens, this.#next].filter(Boolean));
    // A button that is disabled outright loses the keyboard's focus.
    const buttons = [
      button(this.#list.labels[0], back, { "aria-disabled": String(isFirst) }),
      html("span", {}, `Page ${this.#tokens.length + 1}`, count && ` · ${count}`),
      button(this.#list.labels[1], on, { "aria-disabled": String(!next) }),
    ];
    refresh(
      this.element,
      html("p", { class: "problem", role: "status" }, this.#note || undefined),
      html("div", {}, contents),
      html("div", { class: "pager", hidden: isFirst && !next }, buttons),
    );
  }
}
