// Server-sent events. They are read with fetch, because EventSource cannot send a token in a header.

import { ApiError, Connection, isRefusal, send } from "./api.js";
import { pause } from "./clock.js";

// The server sends something at least every 4 seconds. A connection can die without closing.
const SILENCE_MS = 10_000;

/** @typedef {Record<string, (message: any) => void>} Listeners By the event's name. */

/**
 * Follows a stream until `signal` aborts, and reconnects by itself. It throws only a refusal.
 * @param {string} path
 * @param {{signal: AbortSignal, token?: string}} call
 * @param {Listeners} listeners
 */
export async function follow(path, { signal, token }, listeners) {
  const connection = new Connection();
  const dispatch = (/** @type {string} */ name, /** @type {any} */ message) => {
    if (signal.aborted) return;
    if (name === "trouble") connection.report(message.message);
    else connection.restored();
    listeners[name]?.(message);
  };
  try {
    while (!signal.aborted) {
      // A browser has only six connections to a server, so a hidden tab gives its own up.
      if (document.hidden) await pause(250, signal);
      else await connect(path, { signal, token }, dispatch, connection);
    }
  } finally {
    connection.restored();
  }
}

/**
 * Reads the stream for as long as one connection lasts.
 * @param {string} path
 * @param {{signal: AbortSignal, token?: string}} call
 * @param {(name: string, message: any) => void} dispatch
 * @param {Connection} connection
 */
async function connect(path, { signal, token }, dispatch, connection) {
  const attempt = new AbortController();
  const hangUp = () => attempt.abort();
  signal.addEventListener("abort", hangUp, { signal: attempt.signal });
  document.addEventListener("visibilitychange", hangUp, { signal: attempt.signal });
  let trouble = "the connection was lost";
  let watchdog = 0;
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(hangUp, SILENCE_MS);
  };
  heard();
  try {
    const response = await send(path, { token, signal: attempt.signal });
    for await (const block of blocksOf(response, heard)) {
      const event = /^event: (\w+)\ndata: (.*)$/s.exec(block);
      if (event) dispatch(event[1], JSON.parse(event[2]));
    }
  } catch (error) {
    if (isRefusal(error) || !(error instanceof ApiError)) throw error;
    trouble = error.message;
  } finally {
    clearTimeout(watchdog);
    hangUp();
  }
  if (!signal.aborted && !document.hidden) await connection.lost(trouble, signal);
}

/**
 * The pieces of a stream that blank lines separate, until it ends or breaks.
 * @param {Response} response
 * @param {() => void} heard Called whenever anything arrives, even a part of a piece.
 */
async function* blocksOf(response, heard) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const read = await reader?.read().catch(() => undefined);
    if (!read || read.done) return;
    heard();
    const blocks = (unfinished + read.value).split("\n\n");
    unfinished = blocks.pop() ?? "";
    yield* blocks;
  }
}
