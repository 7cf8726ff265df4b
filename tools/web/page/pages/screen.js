// For a projector: the live match where it may be seen, and otherwise the last round's replays in
// a loop, beside the standings. It needs nobody at the keyboard.

import { keepAsking } from "../lib/api.js";
import { pause } from "../lib/clock.js";
import { fill, html, nameOf, refresh } from "../lib/dom.js";
import { badge, button, empty, loading, notice } from "../lib/parts.js";
import { Scenes } from "../lib/scenes.js";
import { follow } from "../lib/stream.js";
import { sentence } from "../lib/words.js";
import { ReplayFrames } from "../match/frames.js";
import { Playhead } from "../match/playhead.js";
import { killFeed, standing } from "../match/readouts.js";
import { boardOf } from "../match/theatre.js";
import { SPECTATOR_ROLES, spectatorForm, spectatorToken, watch } from "../match/watch.js";
import { whyNoMatch } from "../season/match_list.js";
import { standingsTable } from "../season/standings_table.js";
import { announcement, figures, liveMatch, winner } from "../season/summary.js";

/** @import {Match, Matches, Overview, Season} from "../lib/types.js" */
/** @import {Frames} from "../match/frames.js" */

const REPLAY_SPEED = 10;
const LINGER_MS = 4000;
const LEADERS = 10;

/** @param {import("../main.js").SeasonVisit} visit */
export async function screenPage({ root, season, signal }) {
  const token = spectatorToken(season.id).get();
  const { caller_role: role } = await keepAsking(`seasons/${season.id}`, { token, signal });
  const director = new Director(season, signal);
  const table = html("aside");
  const toggle = () =>
    document.fullscreenElement ? document.exitFullscreen() : screen.requestFullscreen();
  const tools = [
    tokenChoice(season, role),
    document.fullscreenEnabled && button("Full screen", toggle),
  ];
  const screen = html("div", { class: "screen" }, director.stage, table, html("footer", {}, tools));
  fill(root, screen);
  const overview = (/** @type {Overview} */ overview) => {
    refresh(table, leaders(overview));
    director.update(overview);
  };
  return follow(`seasons/${season.id}/live`, { signal }, { overview });
}

/** Chooses what is on the stage. */
class Director {
  stage = html("div", { class: "show" }, loading("Finding a match"));
  #season;
  #signal;
  #scenes;
  /** @type {Match | undefined} The newest match, if it is running. */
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
  update({ season, matches }) {
    this.#season = season;
    this.#running = liveMatch(season, matches.matches);
    if (Number(season.frozen_at) > 0) this.#hidden.abort();
    this.#direct();
  }

  #direct() {
    if (this.#watching || this.#signal.aborted) return;
    if (this.#running && this.#running.number !== this.#tried) void this.#watch(this.#running);
    else if (!this.#looping) void this.#loopReplays();
  }

  /** @param {Match} match */
  async #watch(match) {
    this.#watching = true;
    this.#tried = match.number;
    const hidden = new AbortController();
    this.#hidden = hidden;
    const watcher = {
      visible: (/** @type {Frames} */ frames) => {
        this.#looping = false;
        this.#present(match, frames, this.#scenes.next());
      },
      hidden: () => hidden.abort(),
    };
    const signal = AbortSignal.any([this.#signal, hidden.signal]);
    await watch(this.#season.id, match.number, signal, watcher).catch(this.#report);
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
    const playhead = this.#present(match, frames, signal);
    playhead.set({ speed: REPLAY_SPEED });
    await new Promise((resolve, reject) => {
      playhead.addEventListener("end", resolve);
      frames.addEventListener("change", () => frames.failure && reject(frames.failure));
    });
  }

  #explain() {
    const hidden = "Its board is hidden until it ends. Then its replay will play here.";
    const waiting = this.#running
      ? notice(`Match ${this.#running.number} is being played in the dark`, hidden)
      : notice("The forest is quiet", whyNoMatch(this.#season));
    refresh(this.stage, waiting);
  }

  #report = (/** @type {unknown} */ error) => {
    fill(this.stage, notice("This match cannot be shown", sentence(error)));
  };

  /**
   * @param {Match} match
   * @param {Frames} frames
   * @param {AbortSignal} signal
   */
  #present(match, frames, signal) {
    const playhead = new Playhead(frames, signal);
    const state = frames.live ? badge("live", "Live") : badge("plain", "Replay");
    const caption = [
      html("h2", {}, `Match ${match.number}`, state),
      standing(playhead),
      killFeed(playhead),
    ];
    fill(this.stage, html("div", { class: "caption" }, caption), boardOf(playhead, signal).element);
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

/** @param {Overview} overview */
function leaders({ season, points, survival }) {
  const { standings } = season.settings.matches.enabled ? points : survival;
  return [
    html("h1", {}, nameOf(season.settings.name)),
    announcement(season),
    winner(season),
    figures(season),
    standings.length
      ? standingsTable(season, standings.slice(0, LEADERS))
      : empty("Nobody has joined yet."),
  ];
}

/**
 * @param {Season} season
 * @param {string} role What the token in this browser allows, if it has one.
 */
function tokenChoice({ id, settings }, role) {
  if (SPECTATOR_ROLES.includes(role)) {
    return button("Forget the spectator token", () => {
      spectatorToken(id).forget();
      location.reload();
    });
  }
  if (settings.matches.live_board === "LIVE_BOARD_PUBLIC") return undefined;
  const form = spectatorForm(id, () => location.reload());
  return html("details", {}, html("summary", {}, "Show live matches"), form);
}
