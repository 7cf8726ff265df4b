// The leaders' points over time. Each line has its own dashes and ends at its player's rank.

import { colourOf } from "../board/players.js";
import { fill, html, nameOf, svg } from "../lib/dom.js";
import { empty } from "../lib/parts.js";
import { figure, instant } from "../lib/words.js";

/** @import {PointsChart} from "../lib/types.js" */

const HEIGHT = 280;
const MARGIN = { top: 12, right: 26, bottom: 26, left: 44 };
const DASHES = ["none", "9 4", "2 4", "12 4 2 4"];
const LABEL_HEIGHT = 13;

/** @param {AbortSignal} signal */
export function pointsChart(signal) {
  const element = html("div", { class: "chart" }, empty("Loading…"));
  /** @type {PointsChart | undefined} */
  let latest;
  let width = 0;
  const show = (/** @type {PointsChart} */ chart) => {
    latest = chart;
    width = element.clientWidth;
    const nothing = empty("Nobody has carried a flag out of a match yet.");
    fill(element, chart.lines.length ? [plot(chart, width), key(chart)] : nothing);
  };
  const redraw = () => latest && element.clientWidth !== width && show(latest);
  addEventListener("resize", redraw, { signal });
  return { element, show };
}

/**
 * @param {PointsChart} chart
 * @param {number} width
 */
function plot({ times, lines }, width) {
  const totals = lines.map(({ points }) => Number(points.at(-1)));
  const step = roundStep(Math.max(...totals) / 5);
  const levels = Math.ceil(Math.max(...totals, 1) / step);
  const [start, end] = [Number(times[0]), Number(times.at(-1))];
  const right = width - MARGIN.right;
  const x = scale(start, end, MARGIN.left, right);
  const y = scale(0, levels * step, HEIGHT - MARGIN.bottom, MARGIN.top);

  const grid = Array.from({ length: levels + 1 }, (_, level) => [
    svg("path", { class: "rule", d: `M${MARGIN.left} ${y(level * step)}H${right}` }),
    label(MARGIN.left - 8, y(level * step), "end", figure(level * step)),
  ]);
  const axis = ["start", "middle", "end"].map((anchor, index) => {
    const time = start + ((end - start) * index) / 2;
    return label(x(time), HEIGHT - 8, anchor, timeLabel(time, end - start));
  });
  let above = -Infinity;
  const drawn = lines.map(({ points }, place) => {
    const course = points.map((value, index) => `${x(Number(times[index]))} ${y(Number(value))}`);
    const lowest = y(0) - (lines.length - 1 - place) * LABEL_HEIGHT;
    above = Math.min(Math.max(y(totals[place]), above + LABEL_HEIGHT), lowest);
    const rank = label(right + 8, above, "start", String(place + 1));
    rank.style.fill = colourOf(place);
    return [stroke(place, `M${course.join("L")}`), rank];
  });
  const attributes = { width, height: HEIGHT, role: "img", "aria-label": "Points over time" };
  return svg("svg", attributes, grid, axis, drawn.toReversed());
}

/** @param {PointsChart} chart */
function key({ lines }) {
  const entries = lines.map(({ name, points }, place) => {
    const sample = svg("svg", { width: 30, height: 8 }, stroke(place, "M0 4H30"));
    const total = html("b", {}, figure(Number(points.at(-1))));
    return html("li", {}, html("small", {}, place + 1), sample, nameOf(name), total);
  });
  return html("ol", {}, entries);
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
