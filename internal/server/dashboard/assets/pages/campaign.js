// One campaign: its metric's curve, its tries, journal and lessons.
import { h, svg } from "../dom.js";
import { count, measure, percent, plural, signed } from "../format.js";
import { chart, thinned, ticks } from "../parts/chart.js";
import { inbox, journal } from "../parts/journal.js";
import { list, noteItem } from "../parts/notes.js";
import { empty, longTable } from "../parts/states.js";
import { ago, back, badge, card, heading, prose, tile, tiles } from "../parts/widgets.js";

/** @typedef {Candidate & { number: number, title: string, family?: string }} Try */

/** @param {Page} page */
export async function campaignPage(page) {
  const name = `campaign#${page.id}`;
  const [{ campaign, ideas, candidates }, { notes }, lines, messages] = await Promise.all([
    page.call("show_campaign", { campaign: name }), page.call("list_lessons"), journal(page, name), inbox(page, name),
  ]);
  const ideasByID = new Map(ideas.map((idea) => [idea.id, idea]));
  const tries = candidates.map((candidate, i) => {
    const idea = ideasByID.get(candidate.idea_id ?? 0);
    return { ...candidate, number: i + 1, title: idea?.title ?? "Baseline", family: idea?.family };
  });
  const families = new Set(ideas.map((idea) => idea.family.toLowerCase()));
  const lessons = notes.filter(({ lesson }) => lesson && (lesson.campaign === campaign.name || families.has(lesson.family.toLowerCase())));
  return [
    back(page, "campaigns", "Campaigns"),
    heading(campaign.name, [badge(campaign.status), " Started by ", h("bdi", {}, campaign.created_by), ", ", ago(campaign.created_at)]),
    summary(campaign, tries, ideas),
    curve(campaign, tries),
    h("div", { class: "grid aside" },
      h("div", {},
        card("Lessons", lessons.length > 0 ? list(lessons.map((lesson) => noteItem(page, lesson))) : h("p", { class: "hint" }, "None yet. Stopping the campaign writes one for each family of ideas.")),
        tries.length > 0 && triesCard(tries)),
      h("div", {}, messages, lines || card("Journal", h("p", { class: "hint" }, "No lines yet.")))),
  ];
}

/**
 * @param {Campaign} campaign
 * @param {Try[]} tries
 * @param {Idea[]} ideas
 */
function summary(campaign, tries, ideas) {
  const [start, head] = [tries.find(({ verdict, value }) => verdict === "keep" && value !== undefined)?.value, campaign.head?.value];
  const known = start !== undefined && head !== undefined;
  return tiles(
    tile("Head", head === undefined ? "–" : measure(head), campaign.metric),
    tile("Since the start", known ? signed(head - start) : "–", known && `${start === 0 ? "" : `${percent(Math.abs((head - start) / start))} `}from ${measure(start)}`),
    tile("Tries", count(campaign.candidates), `${count(campaign.kept)} kept`),
    tile("Ideas", count(ideas.length), `in ${plural(new Set(ideas.map((idea) => idea.family)).size, "family", "families")}`));
}

/**
 * @param {Campaign} campaign
 * @param {Try[]} tries
 */
function curve({ metric = "Value", goal }, tries) {
  const values = tries.flatMap(({ value }) => value ?? []).sort((a, b) => a - b);
  if (values.length === 0) return empty("No measurements yet", "The curve starts with the first candidate that has a value.");
  const yTicks = ticks(values[0], values[values.length - 1]);
  /** @type {Record<string, string>} */
  const styles = { keep: "good", discard: "quiet", crash: "bad" };
  return card(metric, chart({
    label: `${metric} at each try`, height: 260, yTicks, yLabel: measure,
    summary: `${plural(tries.length, "try", "tries")}${goal ? `, ${goal === "min" ? "lower" : "higher"} is better` : ""}`,
    xRange: [0.5, tries.length + 0.5], xTicks: (most) => thinned(tries.map(({ number }) => [number, String(number)]), most),
    stops: tries.map(({ number, title, value, verdict }) => ({ x: number, text: `Try ${number}: ${value === undefined ? "no value" : measure(value)}, ${verdict}. ${title}` })),
    legend: [["good", "Kept"], ["quiet", "Discarded"], ["bad", "Crashed"]],
    marks: ({ x, y }) => {
      const steps = tries.flatMap(({ number, value, verdict }) => (verdict === "keep" && value !== undefined ? { x: x(number), y: y(value) } : []));
      return [
        steps.length > 0 && svg("path", { class: "line", d: `M${steps[0].x} ${steps[0].y}${steps.map((step) => `H${step.x}V${step.y}`).join("")}H${x(tries.length + 0.5)}` }),
        tries.map(({ number, value, verdict }) => (value === undefined
          ? svg("path", { class: `cross ${styles[verdict]}`, d: `M${x(number) - 3} ${y(yTicks[0]) - 3}l6 6m0-6l-6 6` })
          : svg("circle", { class: `mark ${styles[verdict]}`, cx: x(number), cy: y(value), r: verdict === "keep" ? 5 : 4 }))),
      ];
    },
  }));
}

/** @param {Try[]} tries */
function triesCard(tries) {
  return card("Tries", longTable([
    { label: "Try", style: "number", cell: (one) => one.number },
    { label: "Idea", style: "wide", cell: (one) => [prose(one.title), one.comment && h("p", { class: "hint" }, prose(one.comment))] },
    { label: "Family", style: "minor", cell: (one) => one.family },
    { label: "Value", style: "number", cell: ({ value }) => (value === undefined ? "–" : measure(value)) },
    { label: "Verdict", cell: (one) => badge(one.verdict) },
  ], tries.toReversed(), 20));
}
