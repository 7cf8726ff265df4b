// Where frames come from: a replay that the server plays, or a live stream. Each holds a bounded
// number, and fires "change" when it has more.

import { keepAsking } from "../lib/api.js";
import { sentence } from "../lib/words.js";

/** @import {Frame, Note, ReplayHeader} from "../lib/types.js" */
/** @typedef {ReplayFrames | LiveFrames} Frames */

/** How many seats and items are held, over all frames. It comes to a few tens of megabytes. */
const MOST_HELD = 200_000;
const PAGE = 40;

/** @param {Frame} frame */
function mostFramesLike(frame) {
  return Math.max(2 * PAGE, MOST_HELD / (frame.seats.length + frame.items.length));
}

export class ReplayFrames extends EventTarget {
  live = false;
  first = 0;
  /** @type {unknown} Why no more frames will come, if the server refused them. */
  failure;
  /** @type {Map<number, Frame>} In the order they came. */
  #frames = new Map();
  #fetching = false;
  /** @type {{seat: number, tick: number, outcome?: string[]} | undefined} The last asked for. */
  #retold;
  #path;
  #call;

  /**
   * @param {string} path Of the replay, below api/.
   * @param {{signal: AbortSignal, body?: Blob}} call A file is sent with each request, so that any
   *   server can answer any of them.
   */
  static async open(path, call) {
    return new ReplayFrames(path, call, await keepAsking(`${path}/header`, call));
  }

  /**
   * @param {string} path
   * @param {{signal: AbortSignal, body?: Blob}} call
   * @param {ReplayHeader} header
   */
  constructor(path, call, header) {
    super();
    this.#path = path;
    this.#call = call;
    this.lineup = header;
    this.last = header.result.ticks;
  }

  /** @param {number} tick */
  at(tick) {
    return this.#frames.get(tick);
  }

  /**
   * Starts to fetch what is missing from `tick` on, unless a fetch is under way.
   * @param {number} tick
   * @param {boolean} playing Whether to fetch well ahead.
   */
  async prepare(tick, playing) {
    const count = playing ? PAGE : 2;
    const end = Math.min(tick + count, this.last + 1);
    let from = tick;
    while (this.#frames.has(from)) from++;
    if (from >= end || this.#fetching || this.failure) return;
    this.#fetching = true;
    try {
      /** @type {{frames: Frame[], notes: Note[]}} */
      const page = await keepAsking(`${this.#path}/frames`, {
        ...this.#call,
        query: { from, count },
      });
      const notes = Map.groupBy(page.notes, (note) => note.tick);
      for (const frame of page.frames) this.#hold({ ...frame, notes: notes.get(frame.tick) });
    } catch (error) {
      this.failure = error;
    }
    this.#fetching = false;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * What came of a seat's chain, a sentence each. It is empty until the server has said.
   * @param {number} seat
   * @param {number} tick
   */
  retelling(seat, tick) {
    const last = this.#retold;
    if (last?.seat === seat && last.tick === tick) return last.outcome ?? [];
    if (!last || last.outcome) void this.#retell({ seat, tick });
    return [];
  }

  /** @param {{seat: number, tick: number}} query */
  async #retell(query) {
    this.#retold = query;
    const { outcome } = await keepAsking(`${this.#path}/retelling`, { ...this.#call, query }).catch(
      (error) => ({ outcome: [sentence(error)] }),
    );
    this.#retold = { ...query, outcome };
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Frame} frame */
  #hold(frame) {
    this.#frames.delete(frame.tick);
    this.#frames.set(frame.tick, frame);
    for (const oldest of this.#frames.keys()) {
      if (this.#frames.size <= mostFramesLike(frame)) break;
      this.#frames.delete(oldest);
    }
  }
}

export class LiveFrames extends EventTarget {
  live = true;
  /** @type {Frame[]} By rising tick, with gaps where the stream skipped. */
  #frames = [];

  /** @param {import("../lib/types.js").Lineup} lineup */
  constructor(lineup) {
    super();
    this.lineup = lineup;
  }

  get first() {
    return this.#frames[0]?.tick ?? 0;
  }

  get last() {
    return this.#frames.at(-1)?.tick ?? -1;
  }

  /**
   * The frame of a tick, or the last one before it if the stream skipped it.
   * @param {number} tick
   */
  at(tick) {
    return tick > this.last ? undefined : this.#frames.findLast((frame) => frame.tick <= tick);
  }

  /** @param {Frame} frame */
  add(frame) {
    if (frame.tick <= this.last) return;
    if (this.#frames.push(frame) > mostFramesLike(frame)) this.#frames.shift();
    this.dispatchEvent(new Event("change"));
  }
}
