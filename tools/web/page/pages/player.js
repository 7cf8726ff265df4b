// Adrift for people: join, and check in.

import { isRefusal, keepAsking } from "../lib/api.js";
import { pause, setClock } from "../lib/clock.js";
import { fill } from "../lib/dom.js";
import { sentence } from "../lib/words.js";
import { Account } from "../player/account.js";
import { Dashboard } from "../player/dashboard.js";
import { entrance } from "../player/join.js";

/** @import {PlayerReply} from "../lib/types.js" */

const RELOAD_SECONDS = 5;

/** @param {import("../main.js").SeasonVisit} visit */
export async function playerPage({ root, season, signal }) {
  const path = `seasons/${season.id}`;
  const account = new Account(season.id);
  /** @type {Dashboard | undefined} */
  let dashboard;
  /** Whose it is. Another tab may change the token. */
  let shownToken = "";
  let latestReply = 0;

  const showEntrance = (problem = "") => {
    dashboard = undefined;
    fill(root, entrance(season, account, problem, reload));
  };

  async function reload() {
    const { token } = account;
    if (!token) return showEntrance();
    try {
      /** @type {PlayerReply} */
      const reply = await keepAsking(`${path}/player`, { token, signal });
      ({ season } = await keepAsking(path, { signal }));
      if (Number(reply.now_ms) < latestReply) return;
      latestReply = Number(reply.now_ms);
      setClock(latestReply);
      if (!dashboard || token !== shownToken) {
        dashboard = new Dashboard(season, account, reload);
        shownToken = token;
        fill(root, dashboard.element);
      }
      dashboard.update(season, reply);
    } catch (error) {
      if (isRefusal(error))
        showEntrance(`The token in this browser was refused. ${sentence(error)}`);
    }
  }

  await account.resumeJoining();
  await reload();
  for (let second = 1; !signal.aborted; second++) {
    await pause(1000, signal);
    dashboard?.show();
    if (dashboard && !document.hidden && second % RELOAD_SECONDS === 0) await reload();
  }
}
