// Following a running match, with a spectator's token if this browser has been given one.

import { Kept } from "../lib/kept.js";
import { follow } from "../lib/stream.js";
import { tokenForm } from "../lib/tokens.js";
import { LiveFrames } from "./frames.js";

/** @import {Frame, Match, WatchOpened} from "../lib/types.js" */

export const SPECTATOR_ROLES = ["ROLE_SPECTATOR", "ROLE_ADMIN"];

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
  const kind = { whose: "Spectator", roles: SPECTATOR_ROLES, action: "Watch live" };
  return tokenForm(season, kind, (token) => {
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
 * Follows a match. A token that has been revoked counts as none.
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
      } else if (JSON.stringify(frames?.lineup.seats) !== JSON.stringify(opened.seats)) {
        // It comes again after a break, with the same seats, and after a renaming.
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
  const call = { token, signal: AbortSignal.any([signal, finished.signal]) };
  await follow(`seasons/${season}/matches/${match}/live`, call, listeners);
  return ended;
}
