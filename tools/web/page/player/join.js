import { html, nameOf } from "../lib/dom.js";
import { field, form, hero, panel } from "../lib/parts.js";
import { tokenForm } from "../lib/tokens.js";
import { isRated } from "../lib/words.js";

/** @import {Season} from "../lib/types.js" */
/** @import {Account} from "./account.js" */

/**
 * The two ways in: as a new player, or with a token.
 * @param {Season} season
 * @param {Account} account
 * @param {string} problem Why the token in this browser will not do, if it has one.
 * @param {() => void} entered
 */
export function entrance(season, account, problem, entered) {
  const kind = { whose: "Player", roles: ["ROLE_PLAYER"], action: "Use this token" };
  const paste = tokenForm(season.id, kind, (token) => {
    account.use(token);
    entered();
  });
  const join = form("Join", fieldsFor(season), async (fields) => {
    await account.join(fields);
    entered();
  });
  const closed = html("p", {}, "Registration for this season has closed.");
  const goal = isRated(season.settings) ? "The highest rating wins." : "The most points win.";
  const pitch =
    season.settings.mode === "MODE_ARENA_ONLY"
      ? `Join to get a token for your bot. ${goal}`
      : "Check in before your deadline to stay in. Each check-in is a roll of the dice.";
  return [
    hero(nameOf(season.settings.name), "Enter the forest", html("p", { class: "lead" }, pitch)),
    html("div", { class: "column" }, html("p", { class: "problem", role: "alert" }, problem)),
    html(
      "div",
      { class: "column halves" },
      panel("New player", { class: "join" }, isOpen(season) ? join : closed),
      panel("Already playing?", { class: "paste" }, paste),
    ),
  ];
}

/** @param {Season} season */
function isOpen({ state, settings }) {
  if (settings.mode === "MODE_LAST_STANDING") return state === "SEASON_STATE_UPCOMING";
  return state !== "SEASON_STATE_ENDED";
}

/** @param {Season} season */
function fieldsFor({ settings }) {
  switch (settings.registration) {
    case "REGISTRATION_INVITE":
      return [
        field("Invite code", { name: "invite", required: true }),
        field("Name, unless your invite fixes one", { name: "name" }),
      ];
    case "REGISTRATION_CTFD":
      return field("CTFd access token", { name: "ctfd_token", type: "password", required: true });
    default:
      return field("Name", { name: "name", required: true });
  }
}
