// Small pieces that several pages share.

import { html, nameOf } from "./dom.js";
import { sentence } from "./words.js";

/** @import {Attributes, Child} from "./dom.js" */

/**
 * @param {string} title
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function panel(title, attributes, ...children) {
  const classes = `panel ${attributes.class ?? ""}`;
  return html("section", { ...attributes, class: classes }, html("h2", {}, title), children);
}

/**
 * The top of a page, against the treeline.
 * @param {Child} eyebrow
 * @param {Child} title
 * @param {Child[]} children
 */
export function hero(eyebrow, title, ...children) {
  const heading = [html("p", { class: "eyebrow" }, eyebrow), html("h1", {}, title)];
  return html("div", { class: "hero" }, html("div", { class: "column" }, heading, children));
}

/**
 * Says what is happening, in place of what would be shown.
 * @param {string} title
 * @param {Child[]} children
 */
export function notice(title, ...children) {
  const body = children.map((child) => (typeof child === "string" ? html("p", {}, child) : child));
  return html("div", { class: "notice" }, html("h2", {}, title), body);
}

/** @param {string} title */
export function loading(title) {
  return html("div", { class: "notice loading", role: "status" }, html("h2", {}, title));
}

/** @param {string} text */
export function empty(text) {
  return html("p", { class: "empty" }, text);
}

/**
 * @param {string} label
 * @param {Child} value
 * @param {Child} [note]
 */
export function stat(label, value, note) {
  const figure = html("dd", {}, value, note && html("small", {}, note));
  return html("div", { class: "stat" }, html("dt", {}, label), figure);
}

/**
 * @param {"live" | "good" | "bad" | "plain"} tone
 * @param {string} text
 */
export function badge(tone, text) {
  return html("span", { class: `badge ${tone}` }, text);
}

/**
 * A player's name, which leads to their page. A house bot has the number 0, and no page.
 * @param {number} season
 * @param {number} number
 * @param {string} name
 */
export function playerLink(season, number, name) {
  if (!season || !number) return nameOf(name);
  return html("a", { class: "player", href: `#/season/${season}/players/${number}` }, nameOf(name));
}

/**
 * @param {Child} label
 * @param {EventListener} click
 * @param {Attributes} attributes
 */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 */
export function field(label, attributes) {
  const input = html("input", { autocomplete: "off", spellcheck: "false", ...attributes });
  return html("label", { class: "field" }, label, input);
}

/**
 * A form that is sent once at a time, and shows why it was refused.
 * @param {string} action What its button says.
 * @param {Child} fields
 * @param {(values: Record<string, string>) => Promise<void>} submit
 */
export function form(action, fields, submit) {
  const send = html("button", { class: "primary" }, action);
  const problem = html("p", { class: "problem", role: "alert" });
  const element = html("form", { "data-key": action }, fields, send, problem);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    send.disabled = true;
    problem.textContent = "";
    const values = [...new FormData(element)].map(([key, value]) => [key, String(value).trim()]);
    try {
      await submit(Object.fromEntries(values));
    } catch (error) {
      problem.textContent = sentence(error);
    }
    send.disabled = false;
  });
  return element;
}

/**
 * Lines to paste elsewhere, with a button that copies them.
 * @param {string} text
 */
export function copyable(text) {
  const copy = button("Copy", ({ currentTarget }) => {
    const pressed = /** @type {Element} */ (currentTarget);
    // The Clipboard API is missing on plain HTTP, which is how a LAN reaches this page.
    getSelection()?.selectAllChildren(/** @type {Node} */ (pressed.previousSibling));
    if (document.execCommand("copy")) pressed.textContent = "Copied";
  });
  return html("div", { class: "copyable" }, html("pre", {}, text), copy);
}
