// Shows the page that the address names. All of that is after the "#", which no server is sent.

import { keepAsking } from "./lib/api.js";
import { setClock } from "./lib/clock.js";
import { fill, html } from "./lib/dom.js";
import { loading, notice } from "./lib/parts.js";
import { sentence } from "./lib/words.js";
import { botPage } from "./pages/bot.js";
import { matchPage } from "./pages/match.js";
import { playerPage } from "./pages/player.js";
import { profilePage } from "./pages/profile.js";
import { acceptDroppedReplays, replayPage } from "./pages/replay.js";
import { screenPage } from "./pages/screen.js";
import { seasonPage } from "./pages/season.js";
import { seasonsPage } from "./pages/seasons.js";

/** @import {Season, Site} from "./lib/types.js" */

/**
 * @typedef {object} Visit One showing of a page.
 * @property {HTMLElement} root Where it goes.
 * @property {AbortSignal} signal Aborts when the viewer leaves.
 * @property {Site} site
 */
/** @typedef {Visit & {season: Season}} SeasonVisit */

/** @type {Record<string, {label: string, show: (visit: SeasonVisit) => unknown}>} */
const SEASON_PAGES = {
  "": { label: "Season", show: seasonPage },
  "/screen": { label: "Big screen", show: screenPage },
  "/player": { label: "Play", show: playerPage },
  "/bot": { label: "Write a bot", show: botPage },
};

const main = /** @type {HTMLElement} */ (document.getElementById("page"));
const nav = /** @type {HTMLElement} */ (document.getElementById("nav"));
let current = new AbortController();
/** The address of the season last shown, which the links keep leading to. */
let seasonPath = "";

async function show() {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  const [path] = (location.hash.slice(1) || "/").split("?");
  const root = html("div", {}, loading("Entering the forest"));
  fill(main, root);
  document.title = "darkforest";
  try {
    const site = await keepAsking("site", { signal });
    await route(path, { root, signal, site });
  } catch (error) {
    const back = html("a", { href: "#/" }, "Back to the start");
    fill(root, notice("This cannot be shown", sentence(error), back));
  }
}

/**
 * @param {string} path
 * @param {Visit} visit
 */
async function route(path, visit) {
  if (visit.site.one_replay) return replayPage(visit, path);
  showLinks(path);
  if (path === "/" || path === "/seasons") return seasonsPage(visit, path === "/");
  if (/^\/replay\b/.test(path)) return replayPage(visit, path);

  const [, id, rest] = /^\/season\/(\d+)(.*)$/.exec(path) ?? [];
  const [, match] = /^\/match\/(\d+)$/.exec(rest) ?? [];
  const [, player] = /^\/players\/([1-9]\d*)$/.exec(rest) ?? [];
  const page = SEASON_PAGES[rest];
  if (!page && !match && !player) throw new Error("there is no page at this address");
  /** @type {{season: Season}} */
  const { season } = await keepAsking(`seasons/${id}`, { signal: visit.signal });
  seasonPath = `/season/${id}`;
  showLinks(path);
  setClock(Number(season.now) * 1000 + 500);
  if (player) return profilePage({ ...visit, season }, Number(player));
  document.title = `${page?.label ?? `Match ${match}`} · ${season.settings.name}`;
  return page ? page.show({ ...visit, season }) : matchPage({ ...visit, season }, Number(match));
}

/** @param {string} path */
function showLinks(path) {
  const link = (/** @type {string} */ to, /** @type {string} */ label) =>
    html("a", { href: `#${to}`, "aria-current": to === path && "page" }, label);
  const pages = Object.entries(SEASON_PAGES).map(([to, page]) => link(seasonPath + to, page.label));
  fill(nav, seasonPath ? pages : link("/seasons", "Seasons"), link("/replay", "Replay"));
}

addEventListener("hashchange", () => {
  void show();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
acceptDroppedReplays();
void show();
