// What an agent would be told for a task.
import { h } from "../dom.js";
import { count, plural } from "../format.js";
import { list, noteItem, passageItem } from "../parts/notes.js";
import { empty, results } from "../parts/states.js";
import { toast } from "../parts/toast.js";
import { card, heading } from "../parts/widgets.js";

const bytesInToken = 4;

/** @param {Page} page */
export async function briefPage(page) {
  /** @param {string} name */
  const given = (name) => page.params.get(name) ?? "";
  const form = h("form", { class: "card task" },
    h("label", {}, "Task", h("textarea", { name: "task", rows: 3, placeholder: "Describe a task as you would to an agent", "data-search": true }, given("task"))),
    h("label", {}, "Task type", h("input", { name: "type", value: given("type"), placeholder: "any", autocomplete: "off" })),
    h("label", {}, "Budget in tokens", h("input", { name: "budget", type: "number", min: 1, value: given("budget"), placeholder: page.budget })));
  const preview = await results(page, form, ({ task, type, budget }) => load(page, task, type.trim(), Math.round(Number(budget)) || page.budget));
  return [heading("Brief", "What an agent would be told. A preview records nothing."), form, preview];
}

/**
 * @param {Page} page
 * @param {string} task
 * @param {string} type
 * @param {number} budget
 */
async function load(page, task, type, budget) {
  const { text, notes, passages, omitted } = await page.call("brief", { task, task_type: type, budget, explain: true });
  if (text === "") {
    if (omitted > 0) return empty("Nothing fits the budget", `${plural(omitted, "entry", "entries")} would apply. Raise the budget.`);
    return task.trim()
      ? empty("The agent would be told nothing", "No note bears on this task, so its prompt stays as it is.")
      : empty("No standing notes", "Constraints and preferences are in every brief. Type a task to see what else it would bring.");
  }
  const used = Math.ceil(new TextEncoder().encode(text).length / bytesInToken);
  /** @type {(title: string, why: string) => Child} */
  const group = (title, why) => {
    const members = notes.filter((note) => note.why === why);
    return members.length > 0 && card(title, list(members.map((note) => noteItem(page, note, why === "task" && h("p", { class: "aside-note hint" }, note.explanation)))));
  };
  return h("div", { class: "grid" },
    h("div", {}, card("The prompt gets",
      h("p", { class: "meta usage" }, h("meter", { value: used, max: budget, "aria-label": "Budget used" }),
        h("span", {}, `${count(used)} of ${count(budget)} tokens`, omitted > 0 && `, ${count(omitted)} left out`), copyButton(text)),
      h("pre", { class: "prompt" }, text))),
    h("div", {}, group("For this task", "task"), passages.length > 0 && card("From documents", list(passages.map(passageItem))), group("In every brief", "standing")));
}

/**
 * Browsers have a clipboard only on loopback and over HTTPS.
 * @param {string} text
 */
function copyButton(text) {
  const click = () => navigator.clipboard.writeText(text).then(() => toast("Copied."), () => toast("The browser refused. Select the text and copy it.", { failed: true }));
  return isSecureContext && h("button", { click }, "Copy");
}
