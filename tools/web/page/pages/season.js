import { fill, html, refresh } from "../lib/dom.js";
import { empty, panel } from "../lib/parts.js";
import { follow } from "../lib/stream.js";
import { isRated, shortInstant } from "../lib/words.js";
import { pointsChart } from "../season/chart.js";
import { MatchList } from "../season/match_list.js";
import { StandingsPanel } from "../season/standings_panel.js";
import { summary } from "../season/summary.js";

/** @import {FeedLine, Overview} from "../lib/types.js" */

/** @param {import("../main.js").SeasonVisit} visit */
export function seasonPage({ root, season, signal }) {
  const hasMatches = season.settings.matches.enabled || season.matches > 0;
  const top = html("div", {}, summary(season));
  const standings = new StandingsPanel(season, signal);
  const chart = pointsChart(signal);
  const matches = new MatchList(season.id, signal);
  const feed = html("div", { class: "event-feed", tabindex: 0 }, empty("Loading…"));
  const charted = hasMatches && !isRated(season.settings);
  const wide = [standings.element, charted && panel("Points over time", {}, chart.element)];
  const narrow = [hasMatches && panel("Matches", {}, matches.element), panel("Events", {}, feed)];
  fill(
    root,
    top,
    html("div", { class: "column split" }, html("div", {}, wide), html("div", {}, narrow)),
  );

  const listeners = {
    overview(/** @type {Overview} */ overview) {
      refresh(top, summary(overview.season, overview.matches.matches));
      standings.update(overview);
      matches.update(overview);
      const lines = overview.feed.map((line) => feedLine(season.id, line));
      refresh(feed, lines.length ? html("ol", { class: "feed" }, lines) : empty("Nothing lately."));
    },
    chart: chart.show,
  };
  return follow(`seasons/${season.id}/live`, { signal }, listeners);
}

/**
 * @param {number} season
 * @param {FeedLine} line
 */
function feedLine(season, { time, kind, text, match }) {
  const href = `#/season/${season}/match/${match}`;
  // Left to right whatever script a name in it is written in.
  const words = match ? html("a", { href, dir: "ltr" }, text) : html("span", { dir: "ltr" }, text);
  return html("li", { class: kind }, html("span", { class: "when" }, shortInstant(time)), words);
}
