// The registry's time, which is what deadlines go by. The viewer's own clock may be wrong.

import { html } from "./dom.js";
import { clockFace } from "./words.js";

let offsetMs = 0;

/** @param {number} registryMs What the registry's clock has just said. */
export function setClock(registryMs) {
  offsetMs = registryMs - Date.now();
}

/** In Unix seconds. */
export function now() {
  return (Date.now() + offsetMs) / 1000;
}

/**
 * The time left until an instant, which keeps itself current.
 * @param {number | string} seconds Unix time.
 */
export function countdown(seconds) {
  return html("time", { "data-until": seconds }, clockFace(Number(seconds) - now()));
}

/**
 * Resolves after a while, or as soon as `signal` aborts.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    const finish = () => {
      signal.removeEventListener("abort", finish);
      resolve();
    };
    signal.addEventListener("abort", finish);
    setTimeout(finish, signal.aborted ? 0 : ms);
  });
}

setInterval(() => {
  for (const clock of document.querySelectorAll("[data-until]")) {
    const face = clockFace(Number(clock.getAttribute("data-until")) - now());
    if (clock.textContent !== face) clock.textContent = face;
  }
}, 250);
