// Lifetime totals, daily charts, and where the work went.
import { h } from "../dom.js";
import { compact, count, duration, money, percent, plural, tokens } from "../format.js";
import { dailyChart } from "../parts/daily.js";
import { selectField, switchField } from "../parts/fields.js";
import { list, noteItem } from "../parts/notes.js";
import { empty, results } from "../parts/states.js";
import { card, heading, table, tile, tiles } from "../parts/widgets.js";

/** @param {Page} page */
export async function overviewPage(page) {
  const form = h("form", { class: "filters" },
    page.projects.length > 1 && selectField(page, "scope", "Projects", [["", "This project"], ["all", "All projects"]]),
    switchField(page, "days", "Days in the charts", [["7", "7 days"], ["30", "30 days"], ["90", "90 days"]], "30"));
  const body = await results(page, form, ({ scope, days }) => figures(page, scope === "all", Number(days)));
  return [heading("Overview", "What the agents did, what it cost, and what they learned.", form), body];
}

/**
 * @param {Page} page
 * @param {boolean} all
 * @param {number} days
 */
async function figures(page, all, days) {
  /** @param {object} request */
  const metrics = (request) => page.call("metrics", { ...request, all_projects: all });
  const [lifetime, daily, kinds, models, latest] = await Promise.all([
    metrics({}), metrics({ days, by: "day" }), metrics({ days, by: all ? "project" : "task_type" }), metrics({ days, by: "model" }), page.call("list", { limit: 5 }),
  ]);
  const notes = all ? page.projects.reduce((sum, project) => sum + project.notes, 0) : latest.total;
  const learned = !all && latest.notes.length > 0 && card("Newest notes", list(latest.notes.map((note) => noteItem(page, note))));
  if (lifetime.totals.runs === 0) {
    return [empty("No runs yet", "Totals and charts appear once an agent works here. Hooks record each of its sessions:", "afterword setup claude"), learned];
  }
  return [
    h("h2", { class: "eyebrow" }, "Lifetime"), lifetimeTiles(lifetime, notes),
    h("h2", { class: "eyebrow" }, `The last ${days} days`),
    daily.totals.runs === 0 ? empty(`No runs in the last ${days} days`, "Try a longer period.") : [
      h("div", { class: "grid three" }, charts(daily)),
      h("div", { class: "grid" }, split(all ? "Project" : "Task type", kinds.groups), split("Model", models.groups))],
    learned,
  ];
}

/** @param {Totals} totals */
function costDetail({ runs, runs_without_cost: unknown, cost_usd: cost, cost_estimated_usd: estimated }) {
  const doubts = [estimated > 0 && `${money(estimated)} estimated`, unknown > 0 && `${plural(unknown, "run")} unknown`].filter(Boolean);
  return doubts.join(", ") || `${money(cost / runs)} a run`;
}

/** @param {Totals} totals */
const knownCost = (totals) => (totals.runs > totals.runs_without_cost ? money(totals.cost_usd) : "–");

/**
 * @param {Metrics} metrics
 * @param {number} notes
 */
function lifetimeTiles({ totals, failures }, notes) {
  const briefs = totals.runs_briefed > 0 ? `${count(Math.round(totals.brief_tokens / totals.runs_briefed))} tokens briefed a run` : "none briefed to a run yet";
  return tiles(
    tile("Runs", count(totals.runs), `${duration(totals.duration_ms)} of work`),
    tile("Success rate", percent(totals.success_rate), totals.success_rate === null ? "no run has a verdict" : `${count(totals.completed)} completed, ${count(totals.failed)} failed`),
    tile("Cost", knownCost(totals), costDetail(totals)),
    tile("Tokens", compact(tokens(totals)), `${compact(totals.tokens_output)} written by models`),
    tile("Active notes", count(notes), briefs),
    failures && tile("Failures learned", count(failures.new), `${plural(failures.recurred, "repeat")}, ${count(failures.recurred_after_fix)} after a fix`),
    tile("Lines changed", compact(totals.lines_added + totals.lines_removed), `+${count(totals.lines_added)} −${count(totals.lines_removed)}`),
    tile("Pull requests", count(totals.pull_requests), `${plural(totals.files_changed, "file change")}`));
}

/** @param {Metrics} daily */
function charts({ groups, totals }) {
  /** @type {(label: string, spec: Omit<Parameters<typeof dailyChart>[1], "label" | "summary">) => Child} */
  const one = (label, spec) => card(label, dailyChart(groups, { label, summary: spec.describe(totals), ...spec }));
  return [
    one("Runs a day", {
      yLabel: compact, unit: 1, describe: (t) => `${plural(t.runs, "run")}, ${count(t.completed)} completed, ${count(t.failed)} failed`,
      series: [
        { style: "good", label: "Completed", value: (t) => t.completed },
        { style: "bad", label: "Failed", value: (t) => t.failed },
        { style: "quiet", label: "No verdict", value: (t) => t.runs - t.completed - t.failed }],
    }),
    one("Cost a day", {
      yLabel: (value) => `$${compact(value)}`, unit: 0.01, describe: (t) => `${knownCost(t)} (${costDetail(t)})`,
      series: [
        { style: "info", label: "Reported", value: (t) => t.cost_usd - t.cost_estimated_usd },
        { style: "info pale", label: "Estimated", value: (t) => t.cost_estimated_usd }],
    }),
    one("Tokens a day", {
      yLabel: compact, unit: 1, describe: (t) => `${compact(tokens(t))}, of which ${compact(t.tokens_cache_read + t.tokens_cache_write)} cached`,
      series: [
        { style: "warn", label: "Output", value: (t) => t.tokens_output },
        { style: "rule", label: "Input", value: (t) => t.tokens_input },
        { style: "rule pale", label: "Cache", value: (t) => t.tokens_cache_read + t.tokens_cache_write }],
    }),
  ];
}

/**
 * @param {string} label
 * @param {Group[]} groups
 */
const split = (label, groups) => card(`By ${label.toLowerCase()}`, table([
  { label, style: "wide", cell: (group) => group.name || h("i", {}, "not given") },
  { label: "Runs", style: "number", cell: (group) => count(group.runs) },
  { label: "Success", style: "number", cell: (group) => percent(group.success_rate) },
  { label: "Mean time", style: "number minor", cell: (group) => (group.mean_duration_ms > 0 ? duration(group.mean_duration_ms) : "–") },
  { label: "Cost", style: "number", cell: knownCost },
], groups).element);
