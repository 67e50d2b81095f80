// The project's runs, newest first.
import { h } from "../dom.js";
import { capitalized, compact, duration, money, shorten, tokens } from "../format.js";
import { selectField } from "../parts/fields.js";
import { empty, more, results } from "../parts/states.js";
import { ago, badge, heading, table } from "../parts/widgets.js";

const statuses = ["running", "completed", "failed", "ended", "abandoned"];

/**
 * An estimate is marked, and an unknown cost is not shown as free.
 * @param {Run} run
 */
export const costOf = (run) => (run.cost_usd === null ? "–" : `${run.cost_estimated ? "≈" : ""}${money(run.cost_usd)}`);

/** @param {Page} page */
export async function runsPage(page) {
  const form = h("form", { class: "filters" },
    selectField(page, "status", "Status", [["", "Any status"], ...statuses.map((status) => [status, capitalized(status)])]),
    selectField(page, "days", "Period", [["", "Any time"], ["1", "Today"], ["7", "The last 7 days"], ["30", "The last 30 days"]]));
  const runs = await results(page, form, ({ status, days }) => load(page, status, Number(days)));
  return [heading("Runs", "Each piece of work by an agent: what it was asked, told and cost.", form), runs];
}

/**
 * @param {Page} page
 * @param {string} status
 * @param {number} days
 */
async function load(page, status, days) {
  let { runs, next } = await page.call("list_runs", { status, days });
  if (runs.length === 0) {
    return status || days ? empty("No such runs", "Try another status or period.") : empty("No runs yet", "Hooks record each session of an agent as a run:", "afterword setup claude");
  }
  const { element, add } = table([
    { label: "Status", cell: (run) => badge(run.status) },
    { label: "Task", style: "wide", cell: (run) => [
      h("a", { dir: "auto", href: page.href(`runs/${run.id}`) }, shorten(run.task, 140) || "No task was given"),
      h("p", { class: "meta" }, ago(run.started_at), [run.task_type, run.agent].map((fact) => fact && h("bdi", {}, fact)))] },
    { label: "Notes", style: "number minor", cell: (run) => run.shown.length },
    { label: "Lines", style: "number minor", cell: (run) => [h("span", { class: "up" }, `+${compact(run.lines_added)}`), " ", h("span", { class: "down" }, `−${compact(run.lines_removed)}`)] },
    { label: "Time", style: "number minor", cell: (run) => (run.duration_ms > 0 ? duration(run.duration_ms) : "–") },
    { label: "Tokens", style: "number minor", cell: (run) => compact(tokens(run)) },
    { label: "Cost", style: "number minor", cell: costOf },
  ], runs);
  return [h("section", { class: "card" }, element), next && more("Show earlier runs", async () => {
    ({ runs, next } = await page.call("list_runs", { status, days, after: next }));
    add(runs);
    return Boolean(next);
  })];
}
