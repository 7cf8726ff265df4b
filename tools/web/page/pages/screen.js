// For a projector: matches beside the standings and the organiser's news. It needs nobody at the
// keyboard.

import { keepAsking } from "../lib/api.js";
import { fill, html, nameOf, refresh } from "../lib/dom.js";
import { button, empty } from "../lib/parts.js";
import { follow } from "../lib/stream.js";
import { Director } from "../match/director.js";
import { SPECTATOR_ROLES, spectatorForm, spectatorToken } from "../match/watch.js";
import { feed } from "../season/feed.js";
import { whyNobody } from "../season/standings_panel.js";
import { standingsTable } from "../season/standings_table.js";
import { announcement, figures, stateBadge, winner } from "../season/summary.js";

/** @import {History, Overview, Season} from "../lib/types.js" */

const LEADERS = 10;
const DECISIONS = 2;

/** @param {import("../main.js").SeasonVisit} visit */
export function screenPage({ root, season, signal }) {
  const director = new Director(season, signal);
  const [table, footer] = [html("aside"), html("footer")];
  const [warning, said, decided] = [html("p", { class: "problem" }), html("div"), html("div")];
  const news = html("div", { class: "news" }, warning, said, decided);
  fill(root, html("div", { class: "screen" }, director.stage, table, news, footer));
  signal.addEventListener("abort", () => document.fullscreenElement && document.exitFullscreen());

  const checkToken = async () => {
    const token = spectatorToken(season.id).get();
    const reply = token && (await keepAsking(`seasons/${season.id}`, { token, signal }));
    const isGood = SPECTATOR_ROLES.includes(reply?.caller_role);
    const revoked = "This screen's spectator token has been revoked.";
    refresh(warning, token && !isGood ? revoked : null);
    refresh(footer, tokenChoices(season, Boolean(token), isGood), fullScreenButton());
  };
  let checking = false;
  const listeners = {
    async overview(/** @type {Overview} */ overview) {
      refresh(table, leaders(overview));
      refresh(said, announcement(overview.season));
      director.update(overview);
      if (checking) return;
      checking = true;
      await checkToken().catch(() => {}); // The stream reports whatever is wrong with the season.
      checking = false;
    },
    history(/** @type {History} */ { decisions }) {
      refresh(decided, feed(season.id, decisions.slice(0, DECISIONS)));
    },
  };
  return follow(`seasons/${season.id}/live`, { signal }, listeners);
}

/** @param {Overview} overview */
function leaders({ season, standings: table }) {
  const standings = table.standings.slice(0, LEADERS);
  return [
    html("h1", {}, nameOf(season.settings.name)),
    season.paused && season.state === "SEASON_STATE_RUNNING" && stateBadge(season),
    winner(season, table),
    figures(season),
    standings.length ? standingsTable(season, { ...table, standings }) : empty(whyNobody(season)),
  ];
}

/** The whole document fills the screen, so that word of a lost connection is on it too. */
function fullScreenButton() {
  const enter = () => document.documentElement.requestFullscreen();
  return document.fullscreenEnabled && button("Full screen", enter, { "data-key": "full" });
}

/**
 * @param {Season} season
 * @param {boolean} hasToken Whether this browser has a spectator's token.
 * @param {boolean} isGood Whether that still works.
 */
function tokenChoices({ id, settings }, hasToken, isGood) {
  const forget = () => {
    spectatorToken(id).forget();
    location.reload();
  };
  const needsOne = !isGood && settings.matches.live_board !== "LIVE_BOARD_PUBLIC";
  const form = spectatorForm(id, () => location.reload());
  return [
    needsOne && html("details", {}, html("summary", {}, "Show live matches"), form),
    hasToken && button("Forget the spectator token", forget),
  ];
}
