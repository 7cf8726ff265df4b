// Play, pause, step, scrub and speed, by mouse and by keyboard.

import { html, svg } from "../lib/dom.js";
import { button } from "../lib/parts.js";
import { SPEEDS } from "./playhead.js";

/** @import {Board} from "../board/board.js" */
/** @import {Playhead} from "./playhead.js" */

const SHAPES = {
  play: "M7 4l13 8-13 8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  back: "M6 5h2.5v14H6zM19 5v14L9.5 12z",
  forward: "M15.5 5H18v14h-2.5zM5 5v14l9.5-7z",
  minus: "M4 11h16v2.4H4z",
  plus: "M4 11h16v2.4H4zM10.8 4h2.4v16h-2.4z",
};

/**
 * @param {Playhead} playhead
 * @param {Board} board
 */
export function controls(playhead, board) {
  const { frames } = playhead;
  const step = (/** @type {number} */ by) => () => playhead.pauseAt(playhead.tick + by);
  const toggle = iconButton("Pause", SHAPES.pause, () => playhead.togglePlaying());
  toggle.classList.add("primary");
  const scrubber = html("input", {
    type: "range",
    "aria-label": "Tick",
    input: () => playhead.pauseAt(scrubber.valueAsNumber),
  });
  const speed = html(
    "select",
    { "aria-label": "Speed", change: () => playhead.set({ speed: Number(speed.value) }) },
    SPEEDS.map((value) => html("option", { value }, `${value} tick${value > 1 ? "s" : ""}/s`)),
  );
  playhead.addEventListener("change", () => {
    const resume = frames.live ? "Back to live" : "Play";
    toggle.ariaLabel = toggle.title = playhead.playing ? "Pause" : resume;
    toggle.querySelector("path")?.setAttribute("d", playhead.playing ? SHAPES.pause : SHAPES.play);
    Object.assign(scrubber, { min: frames.first, max: frames.last, value: playhead.tick });
    if (speed.value !== String(playhead.speed)) speed.value = String(playhead.speed);
  });
  return html(
    "div",
    { class: "controls" },
    iconButton("Step back", SHAPES.back, step(-1)),
    toggle,
    iconButton("Step forward", SHAPES.forward, step(1)),
    scrubber,
    !frames.live && speed,
    iconButton("Zoom out", SHAPES.minus, () => board.zoom(-1)),
    iconButton("Zoom in", SHAPES.plus, () => board.zoom(1)),
  );
}

/**
 * Listens for the keys until `signal` aborts, and gives the list of them.
 * @param {Playhead} playhead
 * @param {Board} board
 * @param {AbortSignal} signal
 */
export function keyboard(playhead, board, signal) {
  const seats = playhead.frames.lineup.seats.length;
  /** @type {Record<string, (stride: number) => void>} */
  const actions = {
    " ": () => playhead.togglePlaying(),
    ArrowLeft: (stride) => playhead.pauseAt(playhead.tick - stride),
    ArrowRight: (stride) => playhead.pauseAt(playhead.tick + stride),
    Home: () => playhead.pauseAt(0),
    End: () => playhead.pauseAt(Infinity),
    "[": () => playhead.changeSpeed(-1),
    "]": () => playhead.changeSpeed(1),
    n: () => playhead.set({ seat: ((playhead.seat ?? -1) + 1) % seats }),
    p: () => playhead.set({ seat: ((playhead.seat ?? 0) + seats - 1) % seats }),
    Escape: () => playhead.set({ seat: undefined }),
    "+": () => board.zoom(1),
    "-": () => board.zoom(-1),
  };
  // Whoever has reached a control by Tab means to work it with the keys. A click says no such thing.
  let tabbed = false;
  const press = (/** @type {KeyboardEvent} */ event) => {
    const { key, target } = event;
    tabbed ||= key === "Tab";
    if (!actions[key] || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!(target instanceof HTMLElement) || target.matches("[type=search]")) return;
    if (tabbed && target.matches(key === " " ? "select, button" : "select")) return;
    event.preventDefault();
    // A button acts when Space is released.
    if (target.matches("button") && key === " ") target.blur();
    actions[key](event.shiftKey ? 10 : 1);
  };
  addEventListener("keydown", press, { signal });
  addEventListener("pointerdown", () => (tabbed = false), { signal });

  const entry = (/** @type {string[]} */ keys, /** @type {string} */ meaning) =>
    html(
      "li",
      {},
      html(
        "span",
        {},
        keys.map((key) => html("kbd", {}, key)),
      ),
      meaning,
    );
  return html(
    "ul",
    { class: "keys" },
    entry(["Space"], "play, pause"),
    entry(["←", "→"], "step"),
    entry(["Home", "End"], "jump"),
    entry(["[", "]"], "speed"),
    entry(["P", "N"], "player"),
    entry(["Esc"], "whole board"),
    entry(["−", "+"], "zoom"),
  );
}

/**
 * @param {string} label
 * @param {string} shape
 * @param {EventListener} click
 */
function iconButton(label, shape, click) {
  const icon = svg("svg", { class: "icon", viewBox: "0 0 24 24" }, svg("path", { d: shape }));
  return button(icon, click, { "aria-label": label, title: label });
}
