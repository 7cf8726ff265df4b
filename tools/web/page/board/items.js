// How each item looks and is described. Every one has a shape of its own, not only a colour.

import { svg } from "../lib/dom.js";
import { counted } from "../lib/words.js";

/** @import {ItemSettings, Weapon} from "../lib/types.js" */

/** @param {Weapon} weapon */
const hits = (weapon) => `${weapon.damage} damage, range ${weapon.range}`;

/**
 * By letter. A shape is an SVG path in a square of 24, filled by the even-odd rule.
 * @type {Record<string, {
 *   name: string, colour: string, shape: string, effect: (items: ItemSettings) => string,
 * }>}
 */
export const ITEMS = {
  F: {
    name: "Flag",
    colour: "#ffd25e",
    shape: "M4 2h2.6v20H4zM7.6 3H22l-4.5 5.2L22 13.4H7.6z",
    effect: (items) => `${counted(items.flag.points, "point")} for a survivor`,
  },
  U: {
    name: "USP",
    colour: "#c3d2dc",
    shape: "M3 6h19v5.5h-8l-1 3.5H9.7l-1.2 5H3l2.2-8.5H3z",
    effect: (items) => hits(items.usp),
  },
  K: {
    name: "AK-47",
    colour: "#ffa15c",
    shape:
      "M0 8.5h5l1-1.5h12V5h1.7v2.5H24V10h-5v1.8h-3.7c0 2.7 1 4.4 2.7 5.9l-3 2.3" +
      "c-2.4-2.2-3.3-4.7-3.3-8.2H10l-1.5 5h-3l1.2-5L0 14.5z",
    effect: (items) => hits(items.ak47),
  },
  A: {
    name: "AWP",
    colour: "#a9f06b",
    shape:
      "M12 1.5a10.5 10.5 0 1 0 0 21 10.5 10.5 0 0 0 0-21zM13.2 4.3V9h-2.4V4.3" +
      "a7.8 7.8 0 0 0-6.5 6.5H9v2.4H4.3a7.8 7.8 0 0 0 6.5 6.5V15h2.4v4.7" +
      "a7.8 7.8 0 0 0 6.5-6.5H15v-2.4h4.7a7.8 7.8 0 0 0-6.5-6.5z",
    effect: (items) => hits(items.awp),
  },
  D: {
    name: "Droplet",
    colour: "#eefaff",
    shape:
      "M12 1c2.5 6 7 9.5 7 14.5a7 7 0 0 1-14 0C5 10.5 9.5 7 12 1z" +
      "M7.5 15.5A4.5 4.5 0 0 0 12 20v-1.8a2.7 2.7 0 0 1-2.7-2.7z",
    effect: (items) => `${items.droplet.damage} to all in line, once`,
  },
  R: {
    name: "Armor",
    colour: "#7db8ff",
    shape:
      "M12 1.5l9 3.2V12c0 5-3.8 8.7-9 10.7C6.8 20.7 3 17 3 12V4.7zM12 4.5v15.2c3.8-1.7 6.3-4.3 6.3-7.7V6.7z",
    effect: (items) => `+${items.armor.amount} armor`,
  },
  B: {
    name: "Medkit",
    colour: "#ff8f9c",
    shape: "M8.5 3h7v5.5H21v7h-5.5V21h-7v-5.5H3v-7h5.5z",
    effect: (items) => `+${items.medkit.amount} HP`,
  },
  S: {
    name: "Sophon",
    colour: "#6cf0e0",
    shape:
      "M0.5 12Q12-3 23.5 12 12 27 0.5 12zM12 7a5 5 0 1 0 0 10 5 5 0 0 0 0-10z" +
      "M12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
    effect: () => "sees through trees",
  },
  M: {
    name: "Mine",
    colour: "#ff6247",
    shape:
      "M12 1l2.5 5 5.3-1.8L18 9.5l5 2.5-5 2.5 1.8 5.3-5.3-1.8-2.5 5-2.5-5-5.3 1.8L6 14.5 1 12l5-2.5" +
      "-1.8-5.3L9.5 6zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
    effect: () => "unseen, and deadly",
  },
  V: {
    name: "Foil",
    colour: "#cba6ff",
    shape: "M7 5h17l-7 14H0zM9 8l-4 8h10l4-8z",
    effect: () => "starts the collapse",
  },
  P: {
    name: "Pack",
    colour: "#dcb68a",
    shape:
      "M8 2h8l-2 4.5c4.5 2 7 6.5 7 10.5 0 3.5-3 5-9 5s-9-1.5-9-5c0-4 2.5-8.5 7-10.5zM9 8.3v1.6h6V8.3z",
    effect: () => "a dead player's bag",
  },
};

const PATHS = new Map(Object.entries(ITEMS).map(([key, item]) => [key, new Path2D(item.shape)]));

/**
 * An item's icon, for use among text.
 * @param {string} letter
 */
export function itemIcon(letter) {
  const { name, colour, shape } = ITEMS[letter];
  const path = svg("path", { d: shape, fill: colour, "fill-rule": "evenodd" });
  const attributes = { class: "icon", viewBox: "0 0 24 24", role: "img" };
  return svg("svg", attributes, svg("title", {}, name), path);
}

/**
 * Draws an item's icon around a point.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} letter
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
export function drawItem(pen, letter, x, y, size) {
  const path = /** @type {Path2D} */ (PATHS.get(letter));
  pen.save();
  pen.translate(x - size / 2, y - size / 2);
  pen.scale(size / 24, size / 24);
  pen.lineJoin = "round";
  pen.lineWidth = 4;
  pen.strokeStyle = "#050a09";
  pen.stroke(path);
  pen.fillStyle = ITEMS[letter].colour;
  pen.fill(path, "evenodd");
  pen.restore();
}
