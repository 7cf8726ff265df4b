import { ask, isRefusal, keepAsking } from "../lib/api.js";
import { pause } from "../lib/clock.js";
import { html, refresh } from "../lib/dom.js";
import { button, empty, panel } from "../lib/parts.js";
import { Scenes } from "../lib/scenes.js";
import { sentence } from "../lib/words.js";
import { checkOf, showCheck } from "./logs.js";
import { limitsOf, size, whyClosed } from "./terms.js";
import { versionList } from "./versions.js";

/** @import {Languages, Version, VersionReply} from "../lib/types.js" */
/** @import {SeasonVisit} from "../main.js" */
/** @import {Account, Situation} from "./account.js" */

const CHECK_POLL_MS = 1000;

/** Where a player submits a bot, watches its build, and goes back to an earlier version. */
export class Workshop {
  #intake = html("div");
  #report = html("div", { class: "report" });
  #list = html("div", {}, empty("Loading…"));
  #limits = html("div");
  bench = panel("Your bot", { class: "bench" }, this.#intake, this.#report);
  shelf = [panel("Your versions", {}, this.#list), panel("Limits and languages", {}, this.#limits)];
  #sending = false;
  /** What came of this tab's last request, besides what its version's check says. */
  #answer = { words: "", failed: false };
  /** The version that was last seen to wait for its check, or that this tab last sent. */
  #followed = 0;
  #loads;
  #visit;
  #situation;
  #account;

  /**
   * @param {SeasonVisit} visit
   * @param {Situation} situation
   * @param {Account} account
   */
  constructor(visit, situation, account) {
    this.#loads = new Scenes(visit.signal);
    this.#visit = visit;
    this.#situation = situation;
    this.#account = account;
    this.bench.addEventListener("drop", (event) => {
      event.preventDefault();
      this.#upload(event.dataTransfer?.files[0]);
    });
  }

  /** @param {Situation} situation */
  update(situation) {
    this.#situation = situation;
    this.#showIntake();
    void this.#load();
  }

  get #whyNot() {
    const { season, player } = this.#situation;
    return whyClosed(season) || (player.active ? "" : "You are out, so you cannot submit.");
  }

  /** Shows the versions, and goes on doing so while one is being checked. */
  async #load() {
    const signal = this.#loads.next();
    const { season, token } = this.#situation;
    const get = (/** @type {string} */ path, query = {}) =>
      keepAsking(path, { query, token, signal });
    try {
      /** @type {[{versions: Version[]}, Languages]} */
      const [{ versions }, languages] = await Promise.all([
        get(`seasons/${season.id}/versions`),
        get("languages"),
      ]);
      const waiting = versions.find(({ state }) => state === "VERSION_STATE_CHECKING");
      this.#followed = waiting?.number ?? this.#followed;
      const number = this.#followed || versions.length;
      /** @type {VersionReply | undefined} */
      const reply = number ? await get(`seasons/${season.id}/version`, { number }) : undefined;
      // The list is a moment older than the report, and must not contradict it.
      if (reply && reply.version.state !== versions[number - 1]?.state) return void this.#load();
      refresh(this.#report, reply && reportOf(reply, versions, season.waiting_for));
      refresh(
        this.#list,
        versionList(versions, (version) => this.#actionsOf(version)),
      );
      refresh(this.#limits, limitsOf(season, languages));
      if (!waiting) return;
      await pause(CHECK_POLL_MS, signal);
      if (!signal.aborted) void this.#load();
    } catch (error) {
      if (signal.aborted) return;
      // A restore may have taken that version away.
      this.#followed = 0;
      refresh(this.#list, empty(sentence(error)));
    }
  }

  #showIntake() {
    const { id, settings } = this.#situation.season;
    const change = (/** @type {Event} */ { currentTarget }) => {
      const input = /** @type {HTMLInputElement} */ (currentTarget);
      this.#upload(input.files?.[0]);
      // Otherwise choosing the same file again, once it is edited, would be no change.
      input.value = "";
    };
    const picker = html(
      "label",
      { class: "button primary" },
      this.#sending ? "Sending…" : "Submit a file or a zip",
      html("input", { type: "file", disabled: this.#sending, change }),
    );
    const hint = [
      ["Or drop it here: one source file, or your bot's folder as a zip. "],
      [html("a", { href: `#/season/${id}/bot` }, "Begin with a starter"), "."],
      settings.bots === "BOTS_EITHER" && " While you connect a bot, that one plays in its place.",
    ];
    const { words, failed } = this.#answer;
    refresh(
      this.#intake,
      this.#whyNot
        ? empty(this.#whyNot)
        : html("div", { class: "intake" }, picker, html("p", {}, hint)),
      html("p", { class: failed ? "problem" : "answer", role: "status" }, words || undefined),
    );
  }

  /** @param {Version} version */
  #actionsOf({ number, state }) {
    const { season, token } = this.#situation;
    const reader = { season: season.id, token, signal: this.#visit.signal };
    const goBack = () => {
      this.bench.scrollIntoView({ block: "nearest" });
      void this.#send("submit", async () => ({ body: { version: number } }));
    };
    return [
      button("Build and trial", () => showCheck(reader, number)),
      state === "VERSION_STATE_REPLACED" && !this.#whyNot && button("Go back to this", goBack),
    ];
  }

  /** @param {File | undefined} file */
  #upload(file) {
    if (!file) return;
    void this.#send("upload", async () => {
      const most = this.#visit.site.most_upload_bytes;
      if (file.size > most) {
        const advice = "zip it, or send it with `darkforest submit`";
        throw new Error(`this page takes a file of up to ${size(most)}; ${advice}`);
      }
      const bytes = await file.arrayBuffer().catch(() => {
        throw new Error(`"${file.name}" cannot be read; if it is a folder, zip it first`);
      });
      return { query: { name: file.name }, body: new Blob([bytes]) };
    });
  }

  /**
   * @param {string} route
   * @param {() => Promise<import("../lib/api.js").Call>} prepare
   */
  async #send(route, prepare) {
    if (this.#sending) return;
    const { season, token } = this.#situation;
    this.#sending = true;
    this.#answer = { words: "", failed: false };
    this.#showIntake();
    let call;
    try {
      call = { ...(await prepare()), token };
      const { response, left_out: leftOut } = await ask(`seasons/${season.id}/${route}`, call);
      this.#account.keep(response.receipt);
      this.#followed = response.version.number;
      const isOld = response.repeat && route === "upload";
      this.#answer.words =
        (isOld ? `Those are the files of version ${this.#followed}, unchanged. ` : "") +
        (leftOut.length ? `Left out: ${leftOut.join(", ")}` : "");
    } catch (error) {
      const advice =
        call && !isRefusal(error)
          ? "It is safe to send it again: the same files make no second version."
          : "Nothing was submitted.";
      this.#answer = { words: `${sentence(error)} ${advice}`, failed: true };
    }
    this.#sending = false;
    this.#showIntake();
    await this.#load();
  }
}

/**
 * @param {VersionReply} reply
 * @param {Version[]} versions
 * @param {string} roundWaitsFor
 */
function reportOf(reply, versions, roundWaitsFor) {
  const { number, state } = reply.version;
  const playing = versions.find((each) => each.state === "VERSION_STATE_PLAYING");
  const holder = playing ? `Version ${playing.number} holds your seat.` : "You have no seat yet.";
  const title = (/** @type {string} */ tone, /** @type {string} */ words) =>
    html("h3", { class: `verdict ${tone}`, role: "status" }, `Version ${number} ${words}`);
  switch (state) {
    case "VERSION_STATE_CHECKING":
      return [title("loading", "is being checked"), checkOf(reply)];
    case "VERSION_STATE_FAILED":
      return [title("bad", "failed"), html("p", {}, holder), checkOf(reply)];
    case "VERSION_STATE_PLAYING":
      return [
        title("good", "passed, and holds your seat"),
        roundWaitsFor ? empty(sentence(roundWaitsFor)) : undefined,
      ];
    default:
      return html("p", {}, holder);
  }
}
