// Following a running match, with a spectator's token if this browser has been given one.

import { isRefusal } from "../lib/api.js";
import { Kept } from "../lib/kept.js";
import { follow } from "../lib/stream.js";
import { tokenForm } from "../lib/tokens.js";
import { LiveFrames } from "./frames.js";

/** @import {Frame, Match, WatchOpened} from "../lib/types.js" */

/**
 * @param {number} season
 * @returns {Kept<string>}
 */
export function spectatorToken(season) {
  return new Kept(season, "spectator");
}

/**
 * @param {number} season
 * @param {() => void} accepted
 */
export function spectatorForm(season, accepted) {
  const roles = ["ROLE_SPECTATOR", "ROLE_ADMIN"];
  return tokenForm(season, { whose: "Spectator", roles, action: "Watch live" }, (token) => {
    spectatorToken(season).set(token);
    accepted();
  });
}

/**
 * @typedef {object} Watcher
 * @property {(frames: LiveFrames) => void} visible The board may be seen.
 * @property {(opened: WatchOpened) => void} hidden It may not, or no longer.
 * @property {(tick: number) => void} [progress] For a hidden board.
 */

/**
 * Follows a match. A token that has been withdrawn is forgotten, and it goes on without.
 * @param {number} season
 * @param {number} match
 * @param {AbortSignal} signal
 * @param {Watcher} watcher
 * @returns {Promise<Match | undefined>} The match once it is over; nothing if `signal` aborted.
 */
export async function watch(season, match, signal, watcher) {
  const token = spectatorToken(season).get();
  const finished = new AbortController();
  /** @type {LiveFrames | undefined} */
  let frames;
  /** @type {Match | undefined} */
  let ended;
  const listeners = {
    opened(/** @type {WatchOpened} */ opened) {
      if (!opened.board_visible) {
        frames = undefined;
        watcher.hidden(opened);
      } else if (!frames) {
        frames = new LiveFrames(opened);
        watcher.visible(frames);
      }
    },
    frame: (/** @type {Frame} */ frame) => frames?.add(frame),
    progress: (/** @type {{tick: number}} */ { tick }) => watcher.progress?.(tick),
    ended(/** @type {Match} */ over) {
      ended = over;
      finished.abort();
    },
  };
  try {
    const call = { token, signal: AbortSignal.any([signal, finished.signal]) };
    await follow(`seasons/${season}/matches/${match}/live`, call, listeners);
    return ended;
  } catch (error) {
    if (!token || !isRefusal(error) || ![401, 403].includes(error.status)) throw error;
    spectatorToken(season).forget();
    return watch(season, match, signal, watcher);
  }
}
