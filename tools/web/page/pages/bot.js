// All that an author needs to start, with this season's own numbers and its way of taking bots.

import { keepAsking } from "../lib/api.js";
import { pause } from "../lib/clock.js";
import { fill, html, nameOf } from "../lib/dom.js";
import { hero, panel } from "../lib/parts.js";
import { counted, figure, span } from "../lib/words.js";
import { legend } from "../match/readouts.js";
import { grpcKit, shellLines, starters, tokenLine } from "../player/kit.js";
import { isOver, limitsOf, takesPlayers, takesSubmissions, whyClosed } from "../player/terms.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {Languages, Season, SeasonSettings, Site} from "../lib/types.js" */

const RUNNER_POLL_MS = 2000;

const code = (/** @type {string} */ text) => html("code", {}, text);
const say = (/** @type {Child[]} */ ...words) => html("p", {}, words);

/**
 * @param {import("../main.js").SeasonVisit} visit
 * @returns {Promise<void>}
 */
export async function botPage(visit) {
  const { root, season, site, signal } = visit;
  const { settings } = season;
  const plays = settings.matches.enabled && !isOver(season);
  const submits = plays && takesSubmissions(season);
  const connects = plays && settings.bots !== "BOTS_SUBMITTED";
  /** @type {Languages | undefined} */
  const offer = submits ? await keepAsking("languages", { signal }) : undefined;
  const start = [
    say("Each is a whole bot in one short file, which needs only its language. ", [
      "Download one, and change ",
      code("choose"),
      ".",
    ]),
    starters(site, connects ? undefined : offer),
    say(
      ["With the ", code("darkforest"), " command, try it against house bots from its folder: "],
      code("darkforest sim --bot ./ --bot wanderer:9"),
    ),
  ];
  const wide = [
    panel("Begin with a starter", { class: "prose" }, start),
    submits && panel("Submit it", { class: "prose" }, submitting(season)),
    connects && panel(submits ? "Or connect it" : "Connect it", {}, connecting(season, site)),
    panel("The rules in brief", { class: "rules" }, rules(settings)),
  ];
  const narrow = [
    submits && panel("Limits and languages", {}, limitsOf(season, offer)),
    panel("Items", { class: "items" }, legend(settings.matches.items)),
    connects && panel("Or speak gRPC yourself", { class: "prose" }, bareApi(settings, site)),
  ];
  fill(
    root,
    hero(nameOf(settings.name), "Write a bot", html("p", { class: "lead" }, pitchOf(season))),
    html("div", { class: "column split" }, html("div", {}, wide), html("div", {}, narrow)),
  );
  if (offer?.runners !== 0) return;
  // A runner may be about to come, as just after `darkforest up` has started.
  do await pause(RUNNER_POLL_MS, signal);
  while ((await keepAsking("languages", { signal })).runners === 0);
  return botPage(visit);
}

/** @param {Season} season */
function pitchOf(season) {
  const anyway = "but you can still write a bot and play it on your own machine.";
  if (isOver(season)) return `This season is over, ${anyway}`;
  if (!season.settings.matches.enabled) return `This season has no matches, ${anyway}`;
  return "It sees three lanes of a dark forest, and answers with a few steps.";
}

/**
 * @param {Season} season
 * @param {string} then
 */
function firstStep(season, then) {
  const play = (/** @type {string} */ words) =>
    html("a", { href: `#/season/${season.id}/player` }, words);
  return takesPlayers(season)
    ? [play("Join the season"), `, and ${then}.`]
    : ["Registration has closed. If you are playing, ", play("sign in"), `, and ${then}.`];
}

/** @param {Child[]} items */
function steps(...items) {
  const lines = items.map((item) => html("li", {}, item));
  return html("ol", { class: "steps" }, lines);
}

/** @param {Season} season */
function submitting(season) {
  if (whyClosed(season)) return say(whyClosed(season));
  return steps(
    firstStep(season, "submit your file there, or your folder as a zip"),
    "It is built and given a trial match. If it passes, it plays from the next round, and you can close your laptop.",
    "Open a match that it lost, see what it saw, and submit a better one. A version that fails never replaces one that works.",
  );
}

/**
 * @param {Season} season
 * @param {Site} site
 */
function connecting(season, site) {
  const lines = [tokenLine(season.id), "darkforest bot YOUR_BOTS_FOLDER"];
  return steps(
    firstStep(season, "save your token outside your bot's folder"),
    ["Where you saved it, run:", shellLines(season.id, site, lines)],
    [
      "It plays every round for as long as that runs",
      takesSubmissions(season) && ", in place of any version that you have submitted",
      season.settings.mode !== "MODE_ARENA_ONLY" && ", and checks in for you",
      ".",
    ],
  );
}

/**
 * @param {SeasonSettings} settings
 * @param {Site} site
 */
function bareApi({ mode }, site) {
  const loop = say(
    ["A bot is one loop: ", code("AwaitSeat"), " gives a match's address, "],
    ["and ", code("Play"), " answers each view with a chain. "],
    mode !== "MODE_ARENA_ONLY" && [code("CheckIn"), " keeps you in. "],
    ["The examples read the same ", code("export"), " lines."],
  );
  return [loop, grpcKit(site)];
}

/** @param {SeasonSettings} settings */
function rules({ mode, bots, matches, check_in: checkIn }) {
  const { ticks, tick_ms: tickMs, max_steps: steps, player } = matches;
  const rule = (
    /** @type {string} */ topic,
    /** @type {import("../lib/dom.js").Child[]} */ ...words
  ) => [html("dt", {}, topic), html("dd", {}, words)];
  return html(
    "dl",
    { class: "facts" },
    rule(
      "The goal",
      `Be alive after ${counted(ticks, "tick")}, with flags in your bag. `,
      `You start with ${player.hp} HP. The dead score nothing.`,
    ),
    rule(
      "A view",
      `Your HP, armor, facing and bag, and three lanes that reach ${counted(player.sight, "cell")} `,
      "ahead, a letter a cell. It has no coordinates and no names. ",
      [code("X"), " is you and ", code("E"), " is anyone else."],
    ),
    bots !== "BOTS_SUBMITTED" &&
      rule("A tick", `A connected bot has ${figure(tickMs)} ms to answer each view.`),
    rule(
      "The land",
      [
        code("G"),
        " is ground. A tree, ",
        code("T"),
        ", stops your feet and your eyes, but not a shot. ",
      ],
      ["Water, ", code("W"), ", and the void, ", code("0"), ", kill."],
    ),
    rule(
      "A chain",
      `Up to ${counted(steps, "step")} a tick, with at most one walk and one attack, such as `,
      [code("tl;s0;tu;w"), ". ", code("tu tr td tl"), " face up, right, down or left; ", code("w")],
      [
        " walks; ",
        code("s0"),
        " fires bag slot 0; ",
        code("s-1"),
        ` punches for ${player.punch_damage}.`,
      ],
    ),
    rule(
      "The collapse",
      "Once someone takes the foil, a square of void grows from where it lay, every ",
      `${counted(matches.items.foil.period, "tick")}.`,
    ),
    mode !== "MODE_ARENA_ONLY" &&
      rule(
        "Staying in",
        `Check in before your deadline. That adds ${span(checkIn.interval_seconds)} and some luck, `,
        `and is safest in the last ${span(checkIn.grace_seconds)}, which is called grace.`,
      ),
  );
}
