// What a submitted bot and its build printed. All of it is hostile, and is only ever shown as text.

import { keepAsking } from "../lib/api.js";
import { fill, html } from "../lib/dom.js";
import { button, empty } from "../lib/parts.js";
import { counted, figure, sentence } from "../lib/words.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {BotLog, VersionReply} from "../lib/types.js" */
/** @typedef {{season: number, token?: string, signal: AbortSignal}} Reader */

/**
 * A match as one seat saw it.
 * @param {number} season
 * @param {number} match
 * @param {number} seat
 * @param {number} [tick]
 */
export function addressIn(season, match, seat, tick) {
  return `#/season/${season}/match/${match}?${tick === undefined ? "" : `tick=${tick}&`}seat=${seat}`;
}

/**
 * @param {Reader} reader
 * @param {number} match
 * @param {number} seat
 */
export function showLog({ season, token, signal }, match, seat) {
  return showSheet(`Your bot in match ${match}`, signal, async () => {
    const { log } = await keepAsking(`seasons/${season}/matches/${match}/log`, { token, signal });
    return logOf(log, (tick) => addressIn(season, match, seat, tick));
  });
}

/**
 * @param {Reader} reader
 * @param {number} number
 */
export function showCheck({ season, token, signal }, number) {
  return showSheet(`Version ${number}'s build and trial`, signal, async () => {
    const call = { query: { number }, token, signal };
    return checkOf(await keepAsking(`seasons/${season}/version`, call));
  });
}

/** @param {VersionReply} reply */
export function checkOf({ check, waiting_for: waiting }) {
  if (!check) return empty(waiting ? sentence(waiting) : "It was replaced before it was checked.");
  return [
    check.failure ? html("p", { class: "problem" }, sentence(check.failure)) : undefined,
    check.build_output ? printed("What the build printed", check.build_output) : undefined,
    check.trial && [html("h3", {}, "The trial match"), logOf(check.trial)],
  ];
}

/**
 * @param {BotLog} log
 * @param {(tick: number) => string} [addressOf] Where a tick can be watched.
 */
function logOf({ output, lost, ticks, slowest_tick_us: slowest }, addressOf) {
  const count = lost.reduce((sum, { first, last }) => sum + last - first + 1, 0);
  const lines = lost.map(({ first, last, reason }) => {
    const when = first === last ? `Tick ${first}` : `Ticks ${first} to ${last}`;
    const label = addressOf ? html("a", { href: addressOf(first) }, when) : when;
    return [html("dt", {}, label), html("dd", {}, sentence(reason))];
  });
  const tally = `It had ${counted(ticks, "tick")}, and lost ${count ? figure(count) : "none"}.`;
  const speed = ` Its slowest after the first took ${figure(slowest / 1000)} ms of CPU time.`;
  return [
    html("p", {}, tally, slowest > 0 && speed),
    count > 0 && html("dl", { class: "facts lost" }, lines),
    output ? printed("What it printed", output) : empty("It printed nothing but its answers."),
  ];
}

/**
 * @param {string} caption
 * @param {string} text
 */
function printed(caption, text) {
  const output = html("pre", { dir: "ltr", tabindex: 0 }, text);
  return html("figure", { class: "printed" }, html("figcaption", {}, caption), output);
}

/**
 * Shows something over the page, until it is closed or the viewer leaves.
 * @param {string} title
 * @param {AbortSignal} signal
 * @param {() => Promise<Child>} load
 */
async function showSheet(title, signal, load) {
  const body = html("div", { class: "report" }, empty("Loading…"));
  const close = () => sheet.remove();
  const done = button("Close", () => sheet.close());
  const top = html("header", {}, html("h2", {}, title), done);
  const sheet = html("dialog", { class: "panel sheet", "aria-label": title, close }, top, body);
  signal.addEventListener("abort", close);
  document.body.append(sheet);
  sheet.showModal();
  fill(body, await load().catch((error) => html("p", { class: "problem" }, sentence(error))));
}
