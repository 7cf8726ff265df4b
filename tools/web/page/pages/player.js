// Where a person plays: they join, check in, and look after their bot.

import { isRefusal, keepAsking } from "../lib/api.js";
import { pause, setClock } from "../lib/clock.js";
import { fill, refresh } from "../lib/dom.js";
import { Scenes } from "../lib/scenes.js";
import { Account } from "../player/account.js";
import { Dashboard } from "../player/dashboard.js";
import { entrance } from "../player/join.js";

/** @import {PlayerReply} from "../lib/types.js" */

const BEAT_MS = 250;
const BEATS_PER_RELOAD = 20;

/** @param {import("../main.js").SeasonVisit} visit */
export async function playerPage(visit) {
  const { root, signal } = visit;
  const path = `seasons/${visit.season.id}`;
  const account = new Account(visit.season.id);
  const players = new Scenes(signal);
  /** @type {Dashboard | undefined} */
  let dashboard;
  let loading = Promise.resolve();

  /** Loads are made in turn, so an old answer never overwrites a newer one. */
  const reload = () =>
    (loading = loading.then(load).catch((error) => {
      if (!signal.aborted) throw error;
    }));

  /** @returns {Promise<void>} */
  async function load() {
    const { token } = account;
    const { season } = await keepAsking(path, { signal });
    /** @type {PlayerReply | undefined} */
    const reply = token ? await findPlayer(path, token, signal) : undefined;
    if (!token || !reply) {
      if (dashboard) fill(root);
      dashboard = undefined;
      players.next();
      return refresh(root, entrance(season, account, Boolean(token), reload));
    }
    setClock(Number(reply.now_ms));
    const situation = { ...reply, token, season };
    if (dashboard?.token !== token || dashboard.bots !== season.settings.bots) {
      const own = { ...visit, season, signal: players.next() };
      dashboard = new Dashboard(own, situation, account, reload);
      fill(root, dashboard.element);
    }
    dashboard.update(situation);
  }

  addEventListener("storage", reload, { signal });
  document.addEventListener("visibilitychange", reload, { signal });
  await account.resume();
  for (let beat = 0; !signal.aborted; beat++) {
    if (beat === 0 || (beat % BEATS_PER_RELOAD === 0 && !document.hidden)) await reload();
    await pause(BEAT_MS, signal);
    dashboard?.show();
  }
}

/**
 * Gives nothing if the token is no player's.
 * @param {string} path
 * @param {string} token
 * @param {AbortSignal} signal
 */
function findPlayer(path, token, signal) {
  return keepAsking(`${path}/player`, { token, signal }).catch((error) => {
    if (!isRefusal(error)) throw error;
  });
}
