// Builds elements. A string child always becomes a text node, so no name can turn into markup.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {{[index: number]: Child, flatMap: unknown}} Children An array, which JSDoc cannot nest. */
/** @typedef {Record<string, string | number | boolean | undefined | EventListener>} Attributes */

/** @type {WeakMap<EventTarget, Attributes>} What each element was last built with. */
const builtWith = new WeakMap();
/** @type {Map<Element, Element>} The new contents of those that wait for the pointer's release. */
const postponed = new Map();
/** @type {Node | null} */
let pressed = null;

addEventListener("pointerdown", ({ target }) => (pressed = /** @type {Node} */ (target)), true);
for (const release of ["pointerup", "pointercancel", "contextmenu"]) {
  // The click comes after the release, and before any timer.
  addEventListener(release, () => setTimeout(catchUp), true);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes A function listens for the event that its key names.
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(assign(document.createElement(tag), attributes), children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(assign(element, attributes), children);
}

/**
 * Replaces what is in `parent`.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodesOf(children));
  return parent;
}

/**
 * Makes what is in `parent` like `children` by changing only what differs, so that focus, selection
 * and scrolling stay. Give each row of a list a `data-key`, and its element follows it up and down.
 *
 * The children must be newly built, and may be thrown away: a listener reaches its own element by
 * `event.currentTarget`. A form stays as the viewer left it, and a `details` stays open. While the
 * pointer is pressed in `parent` nothing changes, since the click would be lost.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function refresh(parent, ...children) {
  const fresh = fill(document.createElement("div"), children);
  postponed.delete(parent);
  if (parent.contains(pressed)) postponed.set(parent, fresh);
  else patchChildren(parent, fresh);
}

/**
 * A user's text, kept from reordering the words around it if it runs right to left.
 * @param {string} text
 */
export function nameOf(text) {
  return html("bdi", { class: "name", title: text }, text);
}

/**
 * Saves a file that the page made.
 * @param {string} name
 * @param {string} type
 * @param {string} contents
 */
export function download(name, type, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * @template {Element} Target
 * @param {Target} element
 * @param {Attributes} attributes
 */
function assign(element, attributes) {
  listen(element, attributes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") continue;
    if (value === true) element.setAttribute(key, "");
    else if (value !== false && value !== undefined) element.setAttribute(key, String(value));
  }
  return element;
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child === false || child === null || child === undefined) return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
function listen(element, attributes) {
  for (const [type, listener] of Object.entries(builtWith.get(element) ?? {})) {
    if (typeof listener === "function") element.removeEventListener(type, listener);
  }
  for (const [type, listener] of Object.entries(attributes)) {
    if (typeof listener === "function") element.addEventListener(type, listener);
  }
  builtWith.set(element, attributes);
}

function catchUp() {
  pressed = null;
  for (const [parent, fresh] of postponed) patchChildren(parent, fresh);
  postponed.clear();
}

/**
 * Nodes of one kind are paired in order.
 * @param {Node} node
 */
function kindOf(node) {
  return `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;
}

/**
 * @param {Element} parent
 * @param {Element} fresh
 */
function patchChildren(parent, fresh) {
  const spare = Map.groupBy(parent.childNodes, kindOf);
  const wanted = [...fresh.childNodes].map((node) => {
    const old = spare.get(kindOf(node))?.shift();
    if (old) patch(old, node);
    return old ?? node;
  });
  for (const unused of [...spare.values()].flat()) unused.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    // Moving a node takes its focus away, so the others move around that one.
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh Of the same kind.
 */
function patch(old, fresh) {
  if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  if (!(old instanceof Element && fresh instanceof Element) || old.matches("form")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    // The page's security policy lets a style be set only in this way.
    else if (name === "style") /** @type {HTMLElement} */ (old).style.cssText = value;
    else old.setAttribute(name, value);
  }
  listen(old, builtWith.get(fresh) ?? {});
  patchChildren(old, fresh);
}
