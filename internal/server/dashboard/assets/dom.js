// The only way that the pages make elements. A string becomes a text node, never markup.

/**
 * Makes an HTML element. A function among the attributes is a listener: { click: handler }.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * Makes an SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Built
 * @param {Built} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === undefined || child === null || child === false || child === "") return [];
  return [typeof child === "object" ? child : printable(String(child))];
}

/* eslint-disable no-control-regex */
const escapeSequence = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g;
const lineEnd = /\r\n|[\r\v\f\x85\u2028\u2029]/g;
const hidden = /[\0-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;
/* eslint-enable no-control-regex */

/**
 * Drops what a brief drops, such as direction overrides, so that a person reads the words that an agent gets.
 * @param {string} text
 */
const printable = (text) => text.replace(escapeSequence, "").replace(lineEnd, "\n").replace(hidden, "");

/**
 * Returns a box that draws its content for its width, and again when that changes.
 * @param {Attributes} attributes
 * @param {(width: number) => Child} draw
 */
export function sized(attributes, draw) {
  const box = h("div", attributes);
  let drawn = 0;
  new ResizeObserver(() => {
    if (box.clientWidth === 0 || box.clientWidth === drawn) return;
    drawn = box.clientWidth;
    fill(box, draw(drawn));
  }).observe(box);
  return box;
}
