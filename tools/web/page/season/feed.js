// A season's events in words.

import { html } from "../lib/dom.js";
import { playerLink } from "../lib/parts.js";
import { shortInstant } from "../lib/words.js";

/** @import {FeedLine, Season} from "../lib/types.js" */

/**
 * @param {number} season
 * @param {FeedLine[]} lines
 */
export function feed(season, lines) {
  const items = lines.map((line) => feedLine(season, line));
  return html("ol", { class: "feed events" }, items);
}

/**
 * What the organiser has announced and decided, newest first. Announcements come with the season,
 * since they pass a freeze and the log does not.
 * @param {Season} season
 * @param {FeedLine[]} decisions
 * @returns {FeedLine[]}
 */
export function fromTheOrganiser({ announcements }, decisions) {
  const said = announcements.map(({ number, time, announced: { text } }) => {
    return { event: number, time, kind: "announced", match: 0, pieces: [{ text, player: 0 }] };
  });
  return [...said, ...decisions].sort((a, b) => Number(b.event) - Number(a.event));
}

/**
 * @param {number} season
 * @param {FeedLine} line
 */
function feedLine(season, { event, time, kind, pieces, match }) {
  const words = pieces.map(({ text, player }, index) => {
    if (player) return playerLink(season, player, text);
    const href = `#/season/${season}/match/${match}`;
    return match && index === 0 ? html("a", { href }, text) : text;
  });
  return html(
    "li",
    { class: kind, "data-key": event },
    html("span", { class: "when" }, shortInstant(time)),
    // Left to right whatever script a name in it is written in.
    html("span", { dir: "ltr" }, words),
  );
}
