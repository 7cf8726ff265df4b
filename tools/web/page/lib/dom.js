// Builds elements. A string child always becomes a text node, so no name can turn into markup.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {{[index: number]: Child, flatMap: unknown}} Children An array, which JSDoc cannot nest. */
/** @typedef {Record<string, string | number | boolean | undefined | EventListener>} Attributes */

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
 * The same, unless nothing would look different. So a refresh takes no focus or selection away.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function refresh(parent, ...children) {
  const fresh = fill(/** @type {Element} */ (parent.cloneNode()), children);
  if (!fresh.isEqualNode(parent)) parent.replaceChildren(...fresh.childNodes);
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
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value === true) element.setAttribute(key, "");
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
