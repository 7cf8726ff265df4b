// All that an author needs to start, with this season's own numbers.

import { fill, html, nameOf } from "../lib/dom.js";
import { copyable, hero, panel } from "../lib/parts.js";
import { counted, span } from "../lib/words.js";
import { legend } from "../match/readouts.js";

/** @import {Season, SeasonSettings, Site} from "../lib/types.js" */

const code = (/** @type {string} */ text) => html("code", {}, text);

/** @param {import("../main.js").SeasonVisit} visit */
export function botPage({ root, season, site }) {
  const { settings } = season;
  const pitch =
    "Your bot sees three lanes of a dark forest and answers with a few steps. Any language that speaks gRPC will do.";
  const wide = [
    panel("Connect", {}, connecting(season, site)),
    panel("The rules in brief", { class: "rules" }, rules(settings)),
  ];
  const narrow = [
    panel("Downloads", {}, downloads(site)),
    panel("Items", { class: "items" }, legend(settings.matches.items)),
  ];
  return fill(
    root,
    hero(nameOf(settings.name), "Write a bot", html("p", { class: "lead" }, pitch)),
    html("div", { class: "column split" }, html("div", {}, wide), html("div", {}, narrow)),
  );
}

/**
 * @param {Season} season
 * @param {Site} site
 */
function connecting({ id, settings }, { registry, plaintext }) {
  const lines = [
    // Quoted for the brackets of an IPv6 address.
    `export DARKFOREST_REGISTRY='${registry}'`,
    `export DARKFOREST_SEASON=${id}`,
    ...(plaintext ? ["export DARKFOREST_PLAINTEXT=1"] : []),
    `export DARKFOREST_TOKEN=$(cat darkforest-season-${id}.token)`,
  ];
  const join = html("a", { href: `#/season/${id}/player` }, "Join the season");
  return html(
    "ol",
    { class: "steps" },
    html("li", {}, join, " and save your token."),
    html("li", {}, "Tell your bot where, which and who:", copyable(lines.join("\n"))),
    html(
      "li",
      {},
      ["Start from an example. It is one loop: ", code("AwaitSeat"), " gives a match's address, "],
      ["and ", code("Play"), " answers each view with a chain."],
      settings.mode !== "MODE_ARENA_ONLY" && [" ", code("CheckIn"), " keeps you in."],
    ),
  );
}

/** @param {SeasonSettings} settings */
function rules({ mode, matches, check_in: checkIn }) {
  const { ticks, tick_ms: tickMs, max_steps: steps, player } = matches;
  const rule = (
    /** @type {string} */ topic,
    /** @type {import("../lib/dom.js").Child[]} */ ...words
  ) => [html("dt", {}, topic), html("dd", {}, words)];
  return html(
    "dl",
    {},
    rule(
      "The goal",
      `Be alive after ${counted(ticks, "tick")} of ${tickMs} ms, with flags in your bag. `,
      `You start with ${player.hp} HP. The dead score nothing.`,
    ),
    rule(
      "A view",
      `Your HP, armor, facing and bag, and three lanes that reach ${counted(player.sight, "cell")} `,
      "ahead, a letter a cell. It has no coordinates and no names. ",
      [code("X"), " is you and ", code("E"), " is anyone else."],
    ),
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

/** @param {Site} site */
function downloads({ downloads: paths }) {
  const link = (/** @type {string} */ path) =>
    html("a", { href: `downloads/${path}`, download: true }, path.slice(path.lastIndexOf("/") + 1));
  const folders = Map.groupBy(paths, (path) => path.slice(0, path.lastIndexOf("/")));
  const all = { class: "button primary", href: "downloads/darkforest-starter.zip", download: true };
  return [
    html("a", all, "The API and the example bots (.zip)"),
    html(
      "dl",
      { class: "files" },
      [...folders].map(([folder, files]) => [
        html("dt", {}, folder),
        html("dd", {}, files.map(link)),
      ]),
    ),
  ];
}
