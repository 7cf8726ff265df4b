import { html, nameOf } from "../lib/dom.js";
import { field, form, hero, panel } from "../lib/parts.js";
import { tokenForm } from "../lib/tokens.js";
import { isRated } from "../lib/words.js";
import { winner } from "../season/summary.js";
import { isOver, takesPlayers, takesSubmissions } from "./terms.js";

/** @import {Season} from "../lib/types.js" */
/** @import {Account} from "./account.js" */

const TOKEN_LOST =
  "The token in this browser no longer works, most likely because the organiser reset it. " +
  "Ask them for your new one and paste it here: joining again would start you from nothing.";

/**
 * The two ways in: as a new player, or with a token.
 * @param {Season} season
 * @param {Account} account
 * @param {boolean} wasRefused Whether this browser has a token that no longer works.
 * @param {() => Promise<void>} reload
 */
export function entrance(season, account, wasRefused, reload) {
  const kind = { whose: "Player", roles: ["ROLE_PLAYER"], action: "Use this token" };
  const paste = tokenForm(season.id, kind, (token) => account.signIn(token).finally(reload));
  const join = form("Join", fieldsFor(season), async (fields) => {
    try {
      await account.join(fields);
    } catch (error) {
      // An earlier try may have gone through. This does not wait, since the server may be away.
      void account.resume().then(reload);
      throw error;
    }
    await reload();
  });
  const closed = html("p", {}, "Registration for this season has closed.");
  // A form is never patched, so one with other fields needs another key.
  const newcomer = { class: "join", "data-key": season.settings.registration };
  const ways = [
    !isOver(season) && panel("New player", newcomer, takesPlayers(season) ? join : closed),
    panel(wasRefused ? "Your new token" : "Already playing?", { class: "paste" }, paste),
  ];
  const title = wasRefused ? "Sign in again" : isOver(season) ? "It is over" : "Enter the forest";
  const lead = html("p", { class: "lead" }, wasRefused ? TOKEN_LOST : pitchOf(season));
  return [
    hero(nameOf(season.settings.name), title, winner(season), lead),
    html("div", { class: "column halves" }, wasRefused ? ways.toReversed() : ways),
  ];
}

/** @param {Season} season */
function pitchOf(season) {
  if (isOver(season)) return "If you played, your token still shows how you did.";
  if (season.settings.mode !== "MODE_ARENA_ONLY") {
    return "Check in before your deadline to stay in. Each check-in is a roll of the dice.";
  }
  const goal = isRated(season.settings) ? "The highest rating wins." : "The most points win.";
  return takesSubmissions(season)
    ? `Join and submit a bot, which plays while you are away. ${goal}`
    : `Join to get a token for your bot. ${goal}`;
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
      return [
        field("CTFd access token", { name: "ctfd_token", type: "password", required: true }),
        html("small", {}, "Make one on the CTFd site, under Settings and then Access Tokens."),
      ];
    default:
      return field("Name", { name: "name", required: true });
  }
}
