import { ReplayFrames } from "./frames.js";

/** @import {Moment} from "../board/scene.js" */
/** @import {Frames} from "./frames.js" */

/** In ticks a second. */
export const SPEEDS = [1, 2, 5, 10, 20, 50];
const LONGEST_GLIDE_MS = 350;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Which tick is shown, through whose eyes, and whether it moves on. It fires "change" when any of
 * that does, "draw" for each step of the motion between two ticks, and "end" when a replay has
 * played to its last frame.
 */
export class Playhead extends EventTarget {
  /** The tick asked for. Its frame may still be on its way. */
  tick = 0;
  /** For a live match, whether it follows the newest frame. */
  playing = true;
  speed = 5;
  /** @type {number | undefined} */
  seat;
  /** @type {number | undefined} A tick of a live match to stop at, which is not at hand. */
  awaited;
  /** @type {Moment | undefined} */
  moment;
  #shownAt = 0;
  #changed = true;
  #scheduled = false;
  #signal;

  /**
   * @param {Frames} frames
   * @param {AbortSignal} signal
   */
  constructor(frames, signal) {
    super();
    this.frames = frames;
    this.#signal = signal;
    frames.addEventListener("change", () => this.set({}));
    this.set({});
  }

  /**
   * @param {Partial<Pick<Playhead, "tick" | "playing" | "speed" | "seat">>} changes
   * @returns {void}
   */
  set(changes) {
    if ("playing" in changes) this.awaited = undefined;
    Object.assign(this, changes);
    const { first, last, lineup } = this.frames;
    if (this.awaited !== undefined && this.frames.at(this.awaited)) {
      return this.pauseAt(this.awaited);
    }
    this.tick = Math.max(first, Math.min(this.tick, last));
    if (!lineup.seats[this.seat ?? 0]) this.seat = undefined;
    this.#changed = true;
    this.#schedule();
  }

  /** @param {number} tick */
  pauseAt(tick) {
    this.set({ tick, playing: false });
  }

  /**
   * Pauses at a tick. A live match that lacks it plays on until it comes, if it ever does.
   * @param {number} tick
   */
  goTo(tick) {
    if (!this.frames.live) return this.pauseAt(tick);
    this.awaited = tick;
    this.set({});
  }

  /**
   * Shows the last thing that a player saw.
   * @param {import("../lib/types.js").Death} death
   */
  showDeath({ seat, tick }) {
    this.set({ seat });
    this.goTo(tick);
  }

  togglePlaying() {
    const again = !this.playing && !this.frames.live && this.tick === this.frames.last;
    this.set({ playing: !this.playing, tick: again ? 0 : this.tick });
  }

  /** @param {number} steps */
  changeSpeed(steps) {
    this.set({ speed: SPEEDS[SPEEDS.indexOf(this.speed) + steps] ?? this.speed });
  }

  get #tickMs() {
    return this.frames.live ? this.frames.lineup.settings.tick_ms : 1000 / this.speed;
  }

  #schedule() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame((now) => {
      this.#scheduled = false;
      if (!this.#signal.aborted) this.#update(now);
    });
  }

  /** @param {number} now */
  #update(now) {
    if (this.playing) this.#advance(now);
    if (this.frames instanceof ReplayFrames) void this.frames.prepare(this.tick, this.playing);
    const shown = this.moment;
    const frame = this.frames.at(this.tick) ?? shown?.frame;
    if (!frame) return;

    let before = shown?.before ?? frame;
    if (frame !== shown?.frame) {
      before = shown?.frame.tick === frame.tick - 1 ? shown.frame : frame;
      this.#shownAt = now;
      this.#changed = true;
    }
    const glideMs = Math.min(this.#tickMs, LONGEST_GLIDE_MS);
    const glides = before !== frame && !stillness.matches;
    const progress = glides ? Math.min((now - this.#shownAt) / glideMs, 1) : 1;
    this.moment = { frame, before, progress, seat: this.seat };

    if (this.#changed) this.dispatchEvent(new Event("change"));
    if (this.#changed || progress !== shown?.progress) this.dispatchEvent(new Event("draw"));
    this.#changed = false;
    if (progress < 1 || (this.playing && !this.frames.live)) this.#schedule();
  }

  /** @param {number} now */
  #advance(now) {
    if (this.frames.live) {
      this.tick = this.frames.last;
      return;
    }
    if (this.moment?.frame.tick !== this.tick || now - this.#shownAt < this.#tickMs - 5) return;
    if (this.tick < this.frames.last) {
      this.tick++;
      return;
    }
    this.set({ playing: false });
    this.dispatchEvent(new Event("end"));
  }
}
