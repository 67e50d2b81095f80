// One note: its source, its versions, and its confidence over time.
import { h, svg } from "../dom.js";
import { capitalized, count, day, moment, percent, words } from "../format.js";
import { actions } from "../parts/actions.js";
import { chart } from "../parts/chart.js";
import { badges, lessonLine, meter } from "../parts/notes.js";
import { longTable } from "../parts/states.js";
import { ago, back, badge, card, facts, heading, outside, prose } from "../parts/widgets.js";

const dayLength = 86_400_000;
/** With more evidence than this, marks would hide the line, so only the falls get one. */
const mostMarks = 25;

/** @param {Page} page */
export async function notePage(page) {
  const request = { id: page.id };
  const [{ note, history, evidence }, curve, check] = await Promise.all([page.call("show", request), page.call("confidence_curve", request), page.call("last_anchor_check")]);
  note.stale = check.notes.find(({ id }) => id === note.id)?.stale;
  return [
    back(page, "notes", "Notes"),
    heading(capitalized(note.kind), undefined, actions(page, note)),
    h("section", { class: "card statement" },
      h("p", { class: "text", dir: "auto" }, lessonLine(note), prose(note.text)),
      note.fix && h("p", { class: "fix", dir: "auto" }, h("b", {}, "Fix: "), prose(note.fix)),
      note.stale && h("p", { class: "stale" }, "Stale at the last check: ", note.stale),
      h("p", { class: "meta" }, badges(note), meter(note.confidence), h("code", {}, note.id),
        note.replaced_by && h("a", { href: page.href(`notes/${note.replaced_by}`) }, "See what replaced it"),
        h("a", { href: page.href("graph", { q: note.id }) }, "Show in the graph"))),
    h("div", { class: "grid aside" },
      h("div", {}, card("Confidence over time", confidenceChart(curve), h("p", { class: "hint" }, outlook(note, curve))), evidenceCard(page, evidence)),
      h("div", {}, sourceCard(page, note), reachCard(page, note), historyCard(page, history))),
  ];
}

/**
 * @param {Note} note
 * @param {Curve} curve
 */
function outlook(note, curve) {
  if (note.state !== "active") return `It is ${note.state}, so it is in no brief, whatever its confidence.`;
  const decay = curve.decays ? "It fades unless evidence renews it." : "It does not fade with time: only evidence moves it.";
  return `${decay} Below ${percent(curve.min_confidence)} it leaves briefs, and below ${percent(curve.prune_threshold)} it is pruned.`;
}

/** @param {Curve} curve */
function confidenceChart(curve) {
  const points = curve.points.map((point) => ({ ...point, time: Date.parse(point.at) }));
  const [first, last] = [points[0], points[points.length - 1]];
  const events = points.flatMap((point, i) => (point.evidence ? { ...point, fell: point.confidence < points[i - 1].confidence } : []));
  // A note of today gets a day's room, or its line would be a dot.
  const end = Math.max(last.time, first.time + dayLength);
  const days = Math.floor((end - first.time) / dayLength);
  return chart({
    label: "Confidence over time", summary: `${percent(first.confidence)} when written, ${percent(last.confidence)} now`, height: 220,
    xRange: [first.time, end], yTicks: [0, 0.25, 0.5, 0.75, 1], yLabel: percent,
    xTicks: (most) => {
      const every = Math.ceil((days + 1) / most);
      return Array.from({ length: Math.floor(days / every) + 1 }, (_, i) => first.time + i * every * dayLength).map((time) => [time, day(time)]);
    },
    stops: points.filter((_, i) => points[i].evidence || !points[i + 1]?.evidence)
      .map(({ time, confidence, evidence }) => ({ x: time, text: `${moment(time)}: ${percent(confidence)}${evidence ? `, ${words(evidence)}` : ""}` })),
    marks: ({ x, y }) => {
      const line = [...points, { ...last, time: end }].map(({ time, confidence }) => `${x(time)},${y(confidence)}`).join(" ");
      const floor = y(curve.min_confidence);
      return [
        svg("polygon", { class: "area", points: `${x(first.time)},${y(0)} ${line} ${x(end)},${y(0)}` }),
        svg("line", { class: "threshold", x1: x(first.time), x2: x(end), y1: floor, y2: floor }),
        svg("text", { x: x(first.time) + 6, y: floor - 6 }, "left out of briefs below this line"),
        svg("polyline", { class: "line", points: line }),
        events.filter(({ fell }) => fell || events.length <= mostMarks)
          .map(({ time, confidence, fell }) => svg("circle", { class: `mark ${fell ? "bad" : "good"}`, cx: x(time), cy: y(confidence), r: 4 })),
      ];
    },
  });
}

/**
 * @param {Page} page
 * @param {string | undefined} source
 */
const runOrText = (page, source) => (source && /^r_[a-z0-9]{11}$/.test(source) ? h("a", { href: page.href(`runs/${source}`) }, source) : outside(source));

/**
 * @param {Page} page
 * @param {Evidence[]} evidence
 */
function evidenceCard(page, evidence) {
  if (evidence.length === 0) return card("Evidence", h("p", { class: "hint" }, "None yet. It comes from feedback, from runs that use the note, and from learning it again."));
  return card("Evidence", longTable([
    { label: "What", cell: (event) => capitalized(words(event.kind)) },
    { label: "From", style: "wide", cell: (event) => runOrText(page, event.source) },
    { label: "When", style: "minor", cell: (event) => ago(event.at) },
    { label: "Change", style: "number", cell: ({ change }) => h("span", { class: change < 0 ? "down" : "up" }, change < 0 ? "−" : "+", percent(Math.abs(change))) },
    { label: "After", style: "number minor", cell: (event) => percent(event.confidence) },
  ], evidence.toReversed(), 8));
}

/**
 * @param {Page} page
 * @param {Note} note
 */
function sourceCard(page, { source, ...note }) {
  return card("Source", source.quote && h("blockquote", { dir: "auto" }, source.quote), facts({
    Author: source.actor, Channel: words(source.channel), Written: moment(note.created_at),
    Seen: note.occurrences > 1 && `${count(note.occurrences)} times`,
    Reference: outside(source.ref), Run: runOrText(page, source.run), "Memory file": source.file, Branch: source.branch,
    Commit: source.commit && h("code", {}, source.commit.slice(0, 12)), Campaign: note.lesson?.campaign,
  }));
}

/**
 * @param {Page} page
 * @param {Note} note
 */
function reachCard(page, note) {
  /** @type {(type: string, label: string) => Child} */
  const link = (type, label) => h("a", { class: "chip", href: page.href("graph", { q: `${type}:${label}` }) }, label);
  return card("Applies to", facts({
    Scope: note.scope, Notebook: note.worker, Key: note.key && h("code", {}, note.key),
    Files: note.files.map((file) => link("file", file)), Tags: note.tags.map((tag) => link("tag", tag)),
    Command: note.when_command && h("code", {}, note.when_command), Edits: note.when_file && h("code", {}, note.when_file),
    Type: note.type ?? note.category, Tests: note.tests?.join(", "),
  }));
}

/**
 * @param {Page} page
 * @param {Note[]} history
 */
function historyCard(page, history) {
  return card("History", h("ol", { class: "timeline" }, history.toReversed().map((version, i, versions) =>
    h("li", { "aria-current": version.id === page.id && "true" },
      version.id === page.id ? h("p", {}, "This version") : h("a", { class: "text", dir: "auto", href: page.href(`notes/${version.id}`) }, prose(version.text)),
      version.reason !== versions[i - 1]?.reason && version.reason && h("p", { class: "hint", dir: "auto" }, "Reason: ", version.reason),
      h("p", { class: "meta" }, badge(version.state), h("bdi", {}, version.source.actor), ago(version.created_at))))));
}
