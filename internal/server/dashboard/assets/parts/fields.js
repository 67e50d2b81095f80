// Form fields that start with their value in the address.
import { h } from "../dom.js";

/**
 * @param {Page} page
 * @param {string} label
 */
export function searchField(page, label) {
  return h("input", {
    type: "search", name: "q", value: page.params.get("q") ?? "", placeholder: label, "aria-label": label,
    autocomplete: "off", autofocus: page.params.has("focus"), "data-search": true,
  });
}

/**
 * The value in the address if it is among the options, else the usual one.
 * @param {Page} page
 * @param {string} name
 * @param {string[][]} options
 * @param {string} usual
 */
const chosen = (page, name, options, usual) => options.find(([value]) => value === page.params.get(name))?.[0] ?? usual;

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} label
 * @param {string[][]} options each a value and its label
 * @param {string} [usual]
 */
export function selectField(page, name, label, options, usual = options[0][0]) {
  const current = chosen(page, name, options, usual);
  return h("select", { name, "aria-label": label }, options.map(([value, text]) => h("option", { value, selected: value === current }, text)));
}

/**
 * Returns radio buttons that look like one switch.
 * @param {Page} page
 * @param {string} name
 * @param {string} label
 * @param {string[][]} options each a value and its label
 * @param {string} [usual]
 */
export function switchField(page, name, label, options, usual = options[0][0]) {
  const current = chosen(page, name, options, usual);
  return h("div", { class: "switch", role: "radiogroup", "aria-label": label },
    options.map(([value, text]) => h("label", {}, h("input", { type: "radio", name, value, checked: value === current }), text)));
}
