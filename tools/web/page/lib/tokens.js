import { ask } from "./api.js";
import { field, form } from "./parts.js";

/** 32 random bytes. */
export function drawBytes() {
  return btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))));
}

/** @param {string} base64 */
export function toHex(base64) {
  return [...atob(base64)].map((byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join("");
}

/**
 * Takes a pasted token, once the registry has confirmed that it has one of `roles`.
 * @param {number} season
 * @param {{whose: string, roles: string[], action: string}} kind
 * @param {(token: string) => unknown} accept
 */
export function tokenForm(season, { whose, roles, action }, accept) {
  const input = field(`${whose} token`, { name: "token", type: "password", required: true });
  return form(action, input, async ({ token }) => {
    if (!/^[0-9a-f]{64}$/i.test(token)) {
      throw new Error("a token is 64 hex digits; check that it was copied whole");
    }
    const { caller_role: role } = await ask(`seasons/${season}`, { token });
    if (!roles.includes(role)) {
      throw new Error(`that is not a ${whose.toLowerCase()} token for this season`);
    }
    await accept(token);
  });
}
