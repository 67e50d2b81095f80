// What stands in for content that is missing, failed or on its way.
import { codeOf, messageOf } from "../api.js";
import { fill, h } from "../dom.js";
import { prose, table } from "./widgets.js";

/**
 * @param {string} title
 * @param {string} advice
 * @param {string} [command] fills the gap
 */
export function empty(title, advice, command) {
  return h("div", { class: "empty" }, h("p", { class: "title" }, title), h("p", {}, prose(advice)), command && h("pre", {}, command));
}

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
export function failure(error, retry) {
  /** @type {Record<string, string>} */
  const titles = { not_found: "Not found", forbidden: "This token may not see that", invalid: "That cannot be asked", unavailable: "The store is out of reach" };
  const lasting = ["not_found", "forbidden", "invalid"].includes(codeOf(error));
  return h("div", { class: "empty failure", role: "alert" },
    h("p", { class: "title" }, titles[codeOf(error)] ?? "Something went wrong"),
    h("p", {}, prose(messageOf(error))),
    !lasting && h("button", { click: retry }, "Try again"));
}

/**
 * Returns a region that holds the result of a form, and loads it again as the form changes. The address follows the form.
 * @param {Page} page
 * @param {HTMLFormElement} form
 * @param {(values: Record<string, string>) => Promise<Child>} load
 */
export async function results(page, form, load) {
  const region = h("div", { class: "results" });
  let latest = 0;
  let timer = 0;
  const update = async () => {
    clearTimeout(timer);
    const number = ++latest;
    const values = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    page.keep(values);
    region.setAttribute("aria-busy", "true");
    const content = await load(values).catch((error) => failure(error, update));
    if (number !== latest) return;
    fill(region, content);
    region.removeAttribute("aria-busy");
  };
  form.addEventListener("input", ({ target }) => {
    clearTimeout(timer);
    const typed = target instanceof Element && target.matches("textarea, input:not([type=radio])");
    timer = setTimeout(update, typed ? 250 : 0);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    update();
  });
  await update();
  return region;
}

/**
 * Returns a button that adds the next part of a list, and goes away after the last.
 * @param {string} label
 * @param {() => Promise<boolean>} load reports whether there is still more
 */
export function more(label, load) {
  const problem = h("span", { class: "problem", role: "alert" });
  let loading = false;
  const click = async () => {
    if (loading) return;
    loading = true;
    try {
      fill(problem);
      if (!(await load())) row.remove();
    } catch (error) {
      fill(problem, messageOf(error));
    }
    loading = false;
  };
  const row = h("p", { class: "more" }, h("button", { click }, label), problem);
  return row;
}

/**
 * Returns a table that starts with its first rows, and shows more on request.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {number} first
 */
export function longTable(columns, rows, first) {
  const rest = [...rows];
  const { element, add } = table(columns, rest.splice(0, first));
  return [element, rest.length > 0 && more("Show more", async () => {
    add(rest.splice(0, 10 * first));
    return rest.length > 0;
  })];
}
