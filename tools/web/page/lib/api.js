// Calls to this page's server. A token travels only in the Authorization header.

import { pause } from "./clock.js";
import { sentence } from "./words.js";

const TIMEOUT_MS = 30_000;

/** A call that failed. Status 0 means that no answer came. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} reason The API's stable name for the refusal.
   * @param {string} message
   */
  constructor(status, reason, message) {
    super(message);
    this.status = status;
    this.reason = reason;
  }
}

/**
 * Whether the answer was a definite no, rather than trouble that may pass.
 * @param {unknown} error
 * @returns {error is ApiError}
 */
export function isRefusal(error) {
  return error instanceof ApiError && error.status >= 400 && error.status < 429;
}

/**
 * @typedef {object} Call
 * @property {Record<string, string | number>} [query]
 * @property {string} [token]
 * @property {object | Blob} [body] Makes it a POST, of JSON or of a file.
 * @property {AbortSignal} [signal]
 */

/**
 * Sends a request, and gives the response once it is known to be a success.
 * @param {string} path Below api/.
 * @param {Call} call
 */
export async function send(path, { query = {}, token, body, signal }) {
  const url = new URL(`api/${path}`, document.baseURI);
  for (const [key, value] of Object.entries(query)) url.searchParams.set(key, String(value));
  const isFile = body instanceof Blob;
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  if (body) headers.set("Content-Type", isFile ? "application/octet-stream" : "application/json");
  const post = body && { method: "POST", body: isFile ? body : JSON.stringify(body) };
  const response = await fetch(url, { headers, signal, ...post }).catch(() => {
    throw new ApiError(0, "unreachable", "the server cannot be reached");
  });
  if (response.ok) return response;
  // A proxy's errors are not JSON.
  const { reason = "", message = `the server answered ${response.status}` } = await response
    .json()
    .catch(() => ({}));
  throw new ApiError(response.status, reason, message);
}

/**
 * Makes a call once.
 * @param {string} path
 * @param {Omit<Call, "signal">} call
 * @returns {Promise<any>}
 */
export async function ask(path, call = {}) {
  return (await send(path, { ...call, signal: AbortSignal.timeout(TIMEOUT_MS) })).json();
}

/**
 * Makes a call until it is answered or refused. It throws once `signal` has aborted.
 * @param {string} path
 * @param {Call & {signal: AbortSignal}} call
 * @returns {Promise<any>}
 */
export async function keepAsking(path, call) {
  const connection = new Connection();
  try {
    for (;;) {
      try {
        const answer = await ask(path, call);
        call.signal.throwIfAborted();
        return answer;
      } catch (error) {
        if (isRefusal(error) || call.signal.aborted) throw error;
        await connection.lost(error, call.signal);
      }
    }
  } finally {
    connection.restored();
  }
}

/** One thing that keeps calling the server. The banner shows while any of them is in trouble. */
export class Connection {
  /** @type {Map<Connection, string>} */
  static #troubles = new Map();

  /** @param {unknown} error */
  report(error) {
    Connection.#troubles.set(this, `${sentence(error)} Reconnecting…`);
    Connection.#show();
  }

  /**
   * Reports, and waits for a time that keeps a crowd from all coming back at once.
   * @param {unknown} error
   * @param {AbortSignal} signal
   */
  lost(error, signal) {
    this.report(error);
    return pause(1000 + 1000 * Math.random(), signal);
  }

  restored() {
    if (Connection.#troubles.delete(this)) Connection.#show();
  }

  static #show() {
    const [first = ""] = Connection.#troubles.values();
    const banner = /** @type {Element} */ (document.getElementById("connection"));
    if (banner.textContent !== first) banner.textContent = first;
  }
}
