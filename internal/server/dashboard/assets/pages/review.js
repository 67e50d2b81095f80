// The notes that need a person's judgement.
import { h } from "../dom.js";
import { count, percent, plural } from "../format.js";
import { actions } from "../parts/actions.js";
import { list, noteItem, noteSummary } from "../parts/notes.js";
import { empty } from "../parts/states.js";
import { ago, heading, prose } from "../parts/widgets.js";

const most = 50;

/**
 * Loads the queue, and tells the navigation its length.
 * @param {Page} page
 */
export async function countWaiting(page) {
  const [queue, check] = await Promise.all([page.call("review_queue", { limit: most }), page.call("last_anchor_check")]);
  const waiting = queue.proposed.total + queue.conflicting.total + queue.fading.total + check.notes.length;
  page.setWaiting(waiting);
  return { queue, check, waiting };
}

/** @param {Page} page */
export async function reviewPage(page) {
  const { queue, check, waiting } = await countWaiting(page);
  const lead = page.viewer.role === "read" ? "What needs a person's judgement. Your token can only read." : "What needs a person's judgement.";
  if (waiting === 0) {
    return [heading("Review", lead), empty("Nothing to review", "No note is proposed, conflicting, stale or fading."), h("p", { class: "hint" }, lastCheck(check))];
  }
  /** @param {ReviewItem} item */
  const plain = ({ note }) => noteItem(page, note, actions(page, note));
  const stale = { items: check.notes.slice(0, most).map((note) => ({ note })), total: check.notes.length };
  return [
    heading("Review", lead),
    part("Proposed", "These stay out of briefs until someone accepts them.", queue.proposed, (item) => proposal(page, item)),
    part("Conflicting", "One standing note negates another. Only the newer is briefed, until you retire or supersede one.", queue.conflicting, (item) => conflict(page, item)),
    part("Stale", lastCheck(check), stale, plain),
    part("Fading", `These are below ${percent(queue.fading_below)}. A note leaves briefs below ${percent(queue.min_confidence)}, and is pruned below ${percent(queue.prune_threshold)}.`,
      queue.fading, plain),
  ];
}

/** @param {AnchorCheck} check */
function lastCheck({ checked_at: at, checked, branch }) {
  if (!at) return prose("Anchors have not been checked. Run `afterword check` in a checkout to find the notes whose files or symbols are gone.");
  return [prose("`afterword check`"), ` looked for the files and symbols of ${plural(checked, "note")}`, branch && [" on ", h("code", {}, branch)], ", ", ago(at), "."];
}

/**
 * @param {string} title
 * @param {Child} explanation
 * @param {ReviewItems} queue
 * @param {(item: ReviewItem) => Child} draw
 */
function part(title, explanation, { items, total }, draw) {
  return h("section", { class: "card queue", id: title.toLowerCase() },
    h("h2", {}, title, h("span", { class: "count" }, count(total))), h("p", { class: "hint" }, explanation),
    total > 0 && list(items.map(draw)),
    total > items.length && h("p", { class: "hint" }, `${count(total - items.length)} more follow as you settle these.`));
}

/**
 * @param {Page} page
 * @param {ReviewItem} item
 */
function proposal(page, { note, other }) {
  return noteItem(page, note, actions(page, note),
    (note.when_command ?? note.when_file) && h("p", { class: "aside-note hint" }, note.block ? "It would block " : "It would be shown before ", h("code", {}, note.when_command ?? note.when_file)),
    note.fix && h("p", { class: "aside-note whole", dir: "auto" }, h("b", {}, "Fix: "), prose(note.fix)),
    note.source.quote !== note.text && note.source.quote && h("blockquote", { class: "aside-note", dir: "auto" }, note.source.quote),
    other && h("div", { class: "aside-note replaced" }, h("p", { class: "eyebrow" }, "Would replace"), noteSummary(page, other)));
}

/**
 * @param {Page} page
 * @param {ReviewItem} item
 */
function conflict(page, { note, other }) {
  /** @type {(label: string, one: Note) => Child} */
  const side = (label, one) => h("div", { "data-item": true }, h("p", { class: "eyebrow" }, label), noteSummary(page, one), actions(page, one));
  return h("li", { class: "pair" }, side("Newer, briefed", note), other && side("Older, held back", other));
}
