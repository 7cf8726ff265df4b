// One match: live while it runs, and its replay from then on.

import { keepAsking } from "../lib/api.js";
import { fill, html, nameOf } from "../lib/dom.js";
import { badge, loading, notice, playerLink } from "../lib/parts.js";
import { Scenes } from "../lib/scenes.js";
import { sentence } from "../lib/words.js";
import { ReplayFrames } from "../match/frames.js";
import { bestFirst, resultOf } from "../match/result.js";
import { seatName } from "../match/seats.js";
import { theatre } from "../match/theatre.js";
import { spectatorForm, spectatorToken, watch } from "../match/watch.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {Match, WatchOpened} from "../lib/types.js" */
/** @import {SeasonVisit} from "../main.js" */
/** @import {Playhead} from "../match/playhead.js" */

/**
 * @param {SeasonVisit} visit
 * @param {number} number
 */
export async function matchPage({ root, season, signal }, number) {
  const path = `seasons/${season.id}/matches/${number}`;
  const scenes = new Scenes(signal);
  const isFrozen = Number(season.frozen_at) > 0;
  // A player's own list leads to matches from after the freeze, which the public cannot find.
  if (isFrozen && number > season.matches) return fill(root, frozenMatch(number));
  /** @type {Match | undefined} */
  let match = await keepAsking(path, { signal });
  const heading = (/** @type {Child} */ state) => [
    html("p", { class: "eyebrow" }, nameOf(season.settings.name), ` · round ${match?.round}`),
    html("h1", {}, `Match ${number}`, state),
  ];

  /** @type {Playhead | undefined} */
  let live;
  if (match?.state === "MATCH_STATE_RUNNING") {
    if (isFrozen && !spectatorToken(season.id).get()) return fill(root, frozenMatch(number));
    const progress = html("progress", { value: 0, "aria-label": "Ticks played" });
    fill(root, loading("Finding the match"));
    match = await watch(season.id, number, signal, {
      visible(frames) {
        const shown = theatre(
          frames,
          { heading: heading(badge("live", "Live")), season: season.id },
          scenes.next(),
        );
        live = shown.playhead;
        fill(root, shown.element);
      },
      hidden(opened) {
        scenes.next();
        live = undefined;
        fill(root, hiddenBoard(season.id, number, opened, progress));
      },
      progress: (tick) => (progress.value = tick),
    });
    // It may have ended meanwhile, which decides whether the match counts.
    ({ season } = await keepAsking(`seasons/${season.id}`, { signal }));
  }
  if (!match) return;
  const replaySignal = scenes.next();
  if (!match.has_replay) return fill(root, noReplay(season.id, match));

  if (!live) fill(root, loading("Loading the replay"));
  const frames = await ReplayFrames.open(`${path}/replay`, { signal });
  const file = html("a", { href: `api/${path}/replay`, download: true }, "Save file");
  const voided = match.state === "MATCH_STATE_VOIDED";
  const state = voided ? badge("bad", "Voided") : badge("plain", "Replay");
  const { element, playhead } = theatre(
    frames,
    { heading: heading([state, file]), result: resultOf(season, match), season: season.id },
    replaySignal,
  );
  if (live) {
    const tick = live.awaited ?? (live.playing ? frames.last : live.tick);
    playhead.set({ tick, playing: false, seat: live.seat });
  }
  return fill(root, element);
}

/** @param {number} number */
function frozenMatch(number) {
  const why = "Results are frozen, so it can be seen only once they are final.";
  return notice(`Match ${number} is hidden`, why);
}

/**
 * @param {number} season
 * @param {number} number
 * @param {WatchOpened} opened
 * @param {HTMLProgressElement} progress
 */
function hiddenBoard(season, number, opened, progress) {
  progress.max = opened.settings.ticks;
  return notice(
    `Match ${number} is being played in the dark`,
    "The board stays hidden until the match ends, so that no player can see through the fog. " +
      "The replay will start here by itself.",
    progress,
    chips(opened.seats.map((_, seat) => seatName(opened, seat, season))),
    spectatorForm(season, () => location.reload()),
  );
}

/**
 * @param {number} season
 * @param {Match} match
 */
function noReplay(season, { number, state, awards, void_reason: reason }) {
  const back = html("a", { href: `#/season/${season}` }, "Back to the season");
  if (state === "MATCH_STATE_VOIDED") {
    const outcome = "Nobody scored, and it has no replay.";
    return notice(`Match ${number} was voided`, reason ? sentence(reason) : null, outcome, back);
  }
  const scorers = bestFirst(awards).map(({ player, name, points }) => [
    playerLink(season, player, name),
    ` +${points}`,
  ]);
  return notice(
    `Match ${number} has no replay`,
    `The organiser has deleted it. ${scorers.length > 0 ? "Its points stand:" : "Nobody scored."}`,
    scorers.length > 0 && chips(scorers),
    back,
  );
}

/** @param {Child[]} labels */
function chips(labels) {
  const items = labels.map((label) => html("li", {}, label));
  return html("ul", { class: "chips" }, items);
}
