// A player's versions side by side: what each scores in a match, on one scale.

import { html, svg } from "../lib/dom.js";
import { badge, empty } from "../lib/parts.js";
import { counted, shortInstant } from "../lib/words.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {Version} from "../lib/types.js" */

/** @type {Record<string, Parameters<typeof badge>>} */
const STATES = {
  VERSION_STATE_CHECKING: ["live", "Checking"],
  VERSION_STATE_PLAYING: ["good", "Playing"],
  VERSION_STATE_FAILED: ["bad", "Failed"],
  VERSION_STATE_REPLACED: ["plain", "Replaced"],
};

/**
 * @param {Version[]} versions
 * @param {(version: Version) => Child} [actionsOf]
 */
export function versionList(versions, actionsOf) {
  if (versions.length === 0) return empty("Nothing has been submitted.");
  const most = Math.max(...versions.map((each) => each.mean_points + (each.margin ?? 0))) || 1;
  const lines = versions.toReversed().map((version) => {
    const { number, state, submitted_at: time, matches } = version;
    const title = [html("b", {}, `Version ${number}`), badge(...STATES[state])];
    return html(
      "li",
      { "data-key": number },
      html("header", {}, title, html("small", {}, shortInstant(time))),
      matches > 0 && [html("p", {}, scoreOf(version)), bar(version, most)],
      actionsOf && html("div", { class: "actions" }, actionsOf(version)),
    );
  });
  const key = "A bar is the 95% interval of the mean. Versions may have met different rivals.";
  return [
    html("ol", { class: "versions" }, lines),
    versions.some(({ margin }) => margin !== undefined) && html("small", {}, key),
  ];
}

/** @param {Version} version */
function scoreOf({ mean_points: mean, margin, matches }) {
  const score = `${mean.toFixed(1)}${margin === undefined ? "" : ` ± ${margin.toFixed(1)}`}`;
  return [html("b", {}, score), ` points a match, in ${counted(matches, "match", "matches")}`];
}

/**
 * @param {Version} version
 * @param {number} most The end of the scale.
 */
function bar({ mean_points: mean, margin = 0 }, most) {
  const x = (/** @type {number} */ points) => `${(100 * Math.max(points, 0)) / most}%`;
  return svg(
    "svg",
    { class: "interval", "aria-hidden": "true" },
    svg("line", { x1: 0, x2: "100%", y1: 6, y2: 6 }),
    svg("line", { class: "range", x1: x(mean - margin), x2: x(mean + margin), y1: 6, y2: 6 }),
    svg("circle", { cx: x(mean), cy: 6, r: 5 }),
  );
}
