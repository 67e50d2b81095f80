// One run: what it was asked and told, what it changed, and what it cost.
import { codeOf } from "../api.js";
import { h } from "../dom.js";
import { compact, count, duration, moment, plural, shorten, tokens } from "../format.js";
import { list, noteItem } from "../parts/notes.js";
import { more } from "../parts/states.js";
import { ago, back, badge, card, facts, heading, outside, prose, tile, tiles } from "../parts/widgets.js";
import { costOf } from "./runs.js";

/** Each note takes a call, so they are fetched a few at a time. */
const notesAtOnce = 10;
const longestTitle = 100;

/** @param {Page} page */
export async function runPage(page) {
  const { run } = await page.call("show_run", { id: page.id });
  const title = shorten(run.task, longestTitle) || "No task was given";
  return [
    back(page, "runs", "Runs"),
    heading(title, [badge(run.status), " Started ", ago(run.started_at)], h("a", { href: page.href("graph", { q: run.id }) }, "Show in the graph")),
    tiles(
      tile("Time", run.duration_ms > 0 ? duration(run.duration_ms) : "–", run.status === "running" && "still running"),
      tile("Cost", costOf(run), run.cost_usd === null ? "unknown" : run.cost_estimated ? "estimated from prices" : "as reported"),
      tile("Tokens", compact(tokens(run)), `${compact(run.tokens_input)} in, ${compact(run.tokens_output)} out, ${compact(run.tokens_cache_read + run.tokens_cache_write)} cached`),
      tile("Lines", `+${count(run.lines_added)} −${count(run.lines_removed)}`, `in ${plural(run.files_changed, "file")}`)),
    h("div", { class: "grid aside" },
      h("div", {}, run.task !== "" && run.task !== title && card("Task", h("p", { class: "whole", dir: "auto" }, prose(run.task))), await notesCard(page, run)),
      h("div", {},
        card("Details", facts({
          Id: h("code", {}, run.id), "Task id": run.task_id, Type: run.task_type, Agent: run.agent, Model: run.model, Actor: run.actor,
          Started: moment(run.started_at), Finished: run.finished_at && moment(run.finished_at),
          Branch: run.branch, Commit: run.commit && h("code", {}, run.commit.slice(0, 12)), "Pull request": outside(run.pr_url),
        })),
        run.files.length > 0 && card("Files changed", h("p", {}, run.files.map((file) => h("a", { class: "chip", href: page.href("graph", { q: `file:${file}` }) }, file)))))),
  ];
}

/**
 * @param {Page} page
 * @param {Run} run
 */
async function notesCard(page, run) {
  const ids = [...new Set([...run.used, ...run.shown])];
  if (ids.length === 0) return card("What it was told", h("p", { class: "hint" }, "No note was briefed to this run."));
  const entries = list();
  /** @param {string} id */
  const entry = (id) => page.call("show", { id }).then(
    ({ note }) => noteItem(page, note, run.used.includes(id) && badge("used")),
    (error) => (codeOf(error) === "not_found" ? h("li", { class: "hint" }, `Note ${id} is gone, or out of this project's sight.`) : Promise.reject(error)));
  const load = async () => {
    const from = entries.childElementCount;
    entries.append(...(await Promise.all(ids.slice(from, from + notesAtOnce).map(entry))));
    return entries.childElementCount < ids.length;
  };
  const longer = await load();
  return card("What it was told", h("p", { class: "hint" }, `${plural(run.shown.length, "note")} in ${plural(run.brief_tokens, "token")}.`, run.used.length > 0 && ` It relied on ${count(run.used.length)}.`),
    entries, longer && more("Show more", load));
}
