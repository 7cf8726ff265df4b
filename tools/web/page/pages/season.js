import { fill, html, refresh } from "../lib/dom.js";
import { empty, panel } from "../lib/parts.js";
import { follow } from "../lib/stream.js";
import { historyCharts } from "../season/history.js";
import { feed, fromTheOrganiser } from "../season/feed.js";
import { matchList } from "../season/match_list.js";
import { standingsPanel } from "../season/standings_panel.js";
import { hasMatches } from "../season/standings_table.js";
import { summary } from "../season/summary.js";

/** @import {FeedLine, History, Overview} from "../lib/types.js" */

/** @param {import("../main.js").SeasonVisit} visit */
export function seasonPage({ root, season, signal }) {
  const top = html("div", {}, summary({ season }));
  const standings = standingsPanel(season, signal);
  const charts = historyCharts(season, signal);
  const matches = matchList(signal);
  const matchPanel = panel("Matches", { hidden: !hasMatches(season) }, matches.element);
  const rulings = html("div", { class: "event-feed rulings", tabindex: 0 });
  const rulingPanel = panel("From the organiser", { hidden: true }, rulings);
  const events = html("div", { class: "event-feed", tabindex: 0 }, empty("Loading…"));
  const wide = html("div", {}, standings.element, charts.elements);
  const narrow = html("div", {}, rulingPanel, matchPanel, panel("Events", {}, events));
  fill(root, top, html("div", { class: "column split" }, wide, narrow));

  /** @type {FeedLine[]} */
  let decisions = [];
  const showRulings = () => {
    const lines = fromTheOrganiser(season, decisions);
    // A lone announcement is at the top of the page already.
    rulingPanel.hidden = decisions.length === 0 && lines.length < 2;
    refresh(rulings, feed(season.id, lines));
  };
  const listeners = {
    overview(/** @type {Overview} */ overview) {
      ({ season } = overview);
      refresh(top, summary(overview));
      standings.update(overview);
      matchPanel.hidden = !hasMatches(season);
      matches.update(overview);
      const lines = overview.feed;
      refresh(events, lines.length ? feed(season.id, lines) : empty("Nothing lately."));
      showRulings();
    },
    history(/** @type {History} */ history) {
      ({ decisions } = history);
      charts.show(history);
      showRulings();
    },
  };
  return follow(`seasons/${season.id}/live`, { signal }, listeners);
}
