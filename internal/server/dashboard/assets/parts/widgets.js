// Small pieces that the pages share.
import { h } from "../dom.js";
import { age, moment, words } from "../format.js";

/**
 * Shows `spans in backticks` as code. All of it stays text.
 * @param {string} text
 */
export const prose = (text) => text.split(/(?<!`)`([^`\n]+)`(?!`)/).map((piece, i) => (i % 2 ? h("code", {}, piece) : piece));

/**
 * @param {Child} title
 * @param {Child} [lead]
 * @param {Child} [tools]
 */
export const heading = (title, lead, tools) =>
  h("div", { class: "heading" }, h("div", {}, h("h1", {}, title), lead && h("p", { class: "lead" }, lead)), tools);

/**
 * @param {Page} page
 * @param {string} path
 * @param {string} label
 */
export const back = (page, path, label) => h("a", { class: "back", href: page.href(path) }, `← ${label}`);

/**
 * @param {string} title
 * @param {...Child} content
 */
export const card = (title, ...content) => h("section", { class: "card" }, h("h2", {}, title), content);

/**
 * @param {string} label
 * @param {Child} value
 * @param {Child} [detail]
 */
export const tile = (label, value, detail) => h("div", { class: "tile" }, h("dt", {}, label), h("dd", { class: "value" }, value), h("dd", {}, detail));

/** @param {...Child} content */
export const tiles = (...content) => h("dl", { class: "tiles" }, content);

/** The words of the API that have a colour. */
const tones = new Map(Object.entries({
  good: ["completed", "keep", "promising", "active", "used"],
  bad: ["failed", "crash", "dead", "pitfall", "blocks", "urgent"],
  warn: ["proposed", "stale", "abandoned", "lesson"],
  info: ["running", "decision", "pattern"],
  rule: ["constraint", "preference"],
}).flatMap(([tone, names]) => names.map((name) => [name, tone])));

/** @param {string} name a kind, state, status or verdict */
export const badge = (name) => h("span", { class: `badge ${tones.get(name) ?? "quiet"}` }, words(name));

/** @param {string} time */
export const ago = (time) => h("time", { datetime: time, title: moment(time) }, age(time));

/**
 * Links to a web address, and leaves any other reference as text.
 * @param {string | undefined} reference
 */
export const outside = (reference) =>
  reference && /^https?:\/\/\S+$/i.test(reference) ? h("a", { href: reference, rel: "noreferrer", target: "_blank" }, reference) : reference;

/**
 * Lists the facts that have a value.
 * @param {Record<string, Child>} given
 */
export function facts(given) {
  const known = Object.entries(given).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  return h("dl", { class: "facts" }, known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

/**
 * Returns a table, and a way to add rows.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function table(columns, rows) {
  const body = h("tbody");
  /** @param {Row[]} added */
  const add = (added) => {
    for (const row of added) {
      const line = h("tr", {}, columns.map(({ style, cell }) => h("td", { class: style }, cell(row))));
      line.toggleAttribute("data-item", line.querySelector("a") !== null);
      body.append(line);
    }
  };
  add(rows);
  const head = h("thead", {}, h("tr", {}, columns.map(({ label, style }) => h("th", { class: style, scope: "col" }, label))));
  return { element: h("div", { class: "table" }, h("table", {}, head, body)), add };
}
