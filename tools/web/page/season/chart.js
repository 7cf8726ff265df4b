// Lines over time. Each has a colour and dashes of its own.

import { colourOf } from "../board/players.js";
import { svg } from "../lib/dom.js";
import { figure, instant } from "../lib/words.js";

/**
 * @typedef {object} Chart
 * @property {string} title For those who cannot see it.
 * @property {string[]} times Rising, in Unix seconds.
 * @property {Line[]} lines The highest at the end comes first.
 * @property {boolean} fromZero Whether the scale takes in 0.
 */

/**
 * @typedef {object} Line It begins at its first value, holds each until the next, and ends at its label.
 * @property {(number | undefined)[]} values
 * @property {number[]} [margins] How far a band reaches on either side of each value.
 * @property {string} [label]
 */

const HEIGHT = 280;
const MARGIN = { top: 12, right: 26, bottom: 26, left: 48 };
const DASHES = ["none", "9 4", "2 4", "12 4 2 4"];
const LABEL_HEIGHT = 13;

/**
 * @param {Chart} chart
 * @param {number} width
 */
export function plot({ title, times, lines, fromZero }, width) {
  const all = lines.flatMap(({ values }) => values.flatMap((value) => value ?? []));
  const bands = lines.map(({ values, margins = [] }) =>
    margins.map((margin, at) => [-margin, margin].map((by) => (values[at] ?? 0) + by)),
  );
  all.push(...bands.flat(2));
  if (fromZero) all.push(0);
  const step = roundStep((Math.max(...all) - Math.min(...all)) / 5);
  const low = Math.floor(Math.min(...all) / step) * step;
  const levels = Math.max(Math.ceil((Math.max(...all) - low) / step), 1);
  const [start, end] = [Number(times[0]), Number(times.at(-1))];
  const right = width - MARGIN.right;
  const x = scale(start, end, MARGIN.left, right);
  const y = scale(low, low + levels * step, HEIGHT - MARGIN.bottom, MARGIN.top);

  const grid = Array.from({ length: levels + 1 }, (_, level) => low + level * step).map((value) => [
    svg("path", { class: "rule", d: `M${MARGIN.left} ${y(value)}H${right}` }),
    label(MARGIN.left - 8, y(value), "end", figure(value)),
  ]);
  const axis = ["start", "middle", "end"].map((anchor, index) => {
    const time = start + ((end - start) * index) / 2;
    return label(x(time), HEIGHT - 8, anchor, timeLabel(time, end - start));
  });
  let above = -Infinity;
  const drawn = lines.map(({ values, label: text = "" }, place) => {
    const course = values
      .flatMap((value, at) => (value === undefined ? [] : [[x(Number(times[at])), y(value)]]))
      .map(([across, down], index) => (index ? `H${across}V${down}` : `M${across} ${down}`));
    const lowest = y(low) - (lines.length - 1 - place) * LABEL_HEIGHT;
    above = Math.min(Math.max(y(values.at(-1) ?? low), above + LABEL_HEIGHT), lowest);
    const tag = label(right + 12, above, "start", text);
    tag.style.fill = colourOf(place);
    const band = bands[place].map(([bottom, top], at) => {
      const until = at + 1 < times.length ? x(Number(times[at + 1])) : right + 7;
      return `M${x(Number(times[at]))} ${y(top)}H${until}V${y(bottom)}H${x(Number(times[at]))}z`;
    });
    const shade = { class: "band", d: band.join(""), fill: colourOf(place), opacity: 0.16 };
    // It runs a little past the end, so that a value that is new can be seen.
    return [band.length > 0 && svg("path", shade), stroke(place, `${course.join("")}h7`), tag];
  });
  const attributes = { width, height: HEIGHT, role: "img", "aria-label": title };
  return svg("svg", attributes, grid, axis, drawn.toReversed());
}

/**
 * A piece of a line, for the key.
 * @param {number} place
 */
export function sample(place) {
  return svg("svg", { width: 30, height: 8 }, stroke(place, "M0 4H30"));
}

/**
 * @param {number} place
 * @param {string} d
 */
function stroke(place, d) {
  const dashes = DASHES[place % DASHES.length];
  return svg("path", { class: "line", d, stroke: colourOf(place), "stroke-dasharray": dashes });
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} anchor
 * @param {string} text
 */
function label(x, y, anchor, text) {
  return svg("text", { x, y, "text-anchor": anchor }, text);
}

/**
 * @param {number} time
 * @param {number} range How many seconds the chart covers.
 */
function timeLabel(time, range) {
  if (range > 2 * 86400) return instant(time, { month: "short", day: "numeric" });
  return instant(time, { timeStyle: range > 600 ? "short" : "medium" });
}

/**
 * Maps the numbers from `low` to `high` onto the pixels from `from` to `to`.
 * @param {number} low
 * @param {number} high
 * @param {number} from
 * @param {number} to
 */
function scale(low, high, from, to) {
  return (/** @type {number} */ value) => from + ((value - low) / (high - low || 1)) * (to - from);
}

/**
 * The least of 1, 2, 5, 10, 20 and so on that is at least `rough`.
 * @param {number} rough
 */
function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(Math.max(rough, 1)));
  return power * ([1, 2, 5].find((digit) => digit * power >= rough) ?? 10);
}
