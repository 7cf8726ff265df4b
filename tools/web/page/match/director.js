import { keepAsking } from "../lib/api.js";
import { pause } from "../lib/clock.js";
import { fill, html } from "../lib/dom.js";
import { badge, loading, notice } from "../lib/parts.js";
import { Scenes } from "../lib/scenes.js";
import { sentence } from "../lib/words.js";
import { whyNoMatch } from "../season/match_list.js";
import { ReplayFrames } from "./frames.js";
import { Playhead } from "./playhead.js";
import { killFeed, standing } from "./readouts.js";
import { resultOf } from "./result.js";
import { boardOf } from "./theatre.js";
import { watch } from "./watch.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {Match, Matches, Overview, Season} from "../lib/types.js" */
/** @import {Frames} from "./frames.js" */

const REPLAY_SPEED = 10;
const LINGER_MS = 4000;

/**
 * Chooses what the big screen shows: the live match where it may be seen, and otherwise the last
 * round's replays in a loop.
 */
export class Director {
  stage = html("div", { class: "show" }, loading("Finding a match"));
  #season;
  #signal;
  #scenes;
  /** @type {number | undefined} The newest match that can be watched. */
  #running;
  /** The last match that it began to watch, whether or not its board could be seen. */
  #tried = 0;
  #watching = false;
  /** Ends the watch of a board that may not be seen. */
  #hidden = new AbortController();
  #looping = false;

  /**
   * @param {Season} season
   * @param {AbortSignal} signal
   */
  constructor(season, signal) {
    this.#season = season;
    this.#signal = signal;
    this.#scenes = new Scenes(signal);
  }

  /** @param {Overview} overview */
  update({ season, live_matches: live }) {
    this.#season = season;
    this.#running = live[0];
    if (Number(season.frozen_at) > 0) this.#hidden.abort();
    this.#direct();
  }

  #direct() {
    if (this.#watching || this.#signal.aborted) return;
    if (this.#running && this.#running !== this.#tried) void this.#watch(this.#running);
    else if (!this.#looping) void this.#loopReplays();
  }

  /** @param {number} number */
  async #watch(number) {
    this.#watching = true;
    this.#tried = number;
    const hidden = new AbortController();
    this.#hidden = hidden;
    const watcher = {
      visible: (/** @type {Frames} */ frames) => {
        this.#looping = false;
        this.#present(number, frames, undefined, this.#scenes.next());
      },
      hidden: () => hidden.abort(),
    };
    const signal = AbortSignal.any([this.#signal, hidden.signal]);
    const match = await watch(this.#season.id, number, signal, watcher).catch(this.#report);
    if (match) {
      this.#looping = false;
      this.#scenes.next();
      const result = html("p", { class: "result" }, resultOf(this.#season, match));
      fill(this.stage, notice(`Match ${number} is over`, result));
    }
    if (!hidden.signal.aborted) await pause(LINGER_MS, this.#signal);
    this.#watching = false;
    this.#direct();
  }

  async #loopReplays() {
    this.#looping = true;
    const signal = this.#scenes.next();
    const replays = new Scenes(signal);
    let shown = 0;
    while (!signal.aborted) {
      try {
        const round = await lastRound(this.#season.id, signal);
        const match = round.find(({ number }) => number > shown) ?? round[0];
        shown = match?.number ?? 0;
        await (match ? this.#replay(match, replays.next()) : this.#explain());
      } catch (error) {
        if (!signal.aborted) this.#report(error);
      }
      await pause(LINGER_MS, signal);
    }
  }

  /**
   * @param {Match} match
   * @param {AbortSignal} signal
   */
  async #replay(match, signal) {
    const path = `seasons/${this.#season.id}/matches/${match.number}/replay`;
    const frames = await ReplayFrames.open(path, { signal });
    const playhead = this.#present(match.number, frames, resultOf(this.#season, match), signal);
    playhead.set({ speed: REPLAY_SPEED });
    await new Promise((resolve, reject) => {
      playhead.addEventListener("end", resolve);
      frames.addEventListener("change", () => frames.failure && reject(frames.failure));
    });
  }

  #explain() {
    const hidden = "Its board is hidden until it ends. Then its replay will play here.";
    const waiting = this.#running
      ? notice(`Match ${this.#running} is being played in the dark`, hidden)
      : notice("The forest is quiet", whyNoMatch(this.#season));
    fill(this.stage, waiting);
  }

  #report = (/** @type {unknown} */ error) => {
    fill(this.stage, notice("This match cannot be shown", sentence(error)));
  };

  /**
   * @param {number} number
   * @param {Frames} frames
   * @param {Child} result
   * @param {AbortSignal} signal
   */
  #present(number, frames, result, signal) {
    const playhead = new Playhead(frames, signal);
    const state = frames.live ? badge("live", "Live") : badge("plain", "Replay");
    const caption = [
      html("h2", {}, `Match ${number}`, state),
      standing(playhead),
      killFeed(playhead),
    ];
    fill(
      this.stage,
      html("div", { class: "caption" }, caption),
      boardOf(playhead, result, signal).element,
    );
    return playhead;
  }
}

/**
 * The replays of the latest round that has any, oldest first.
 * @param {number} season
 * @param {AbortSignal} signal
 */
async function lastRound(season, signal) {
  /** @type {Matches} */
  const { matches } = await keepAsking(`seasons/${season}/matches`, {
    query: { state: "scored", page_size: 30 },
    signal,
  });
  return matches.filter((match) => match.has_replay && match.round === matches[0].round).reverse();
}
