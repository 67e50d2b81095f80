// Notes and passages as entries of a list.
import { h } from "../dom.js";
import { percent, signed, words } from "../format.js";
import { ago, badge, prose } from "./widgets.js";

/** @param {number} confidence */
export const meter = (confidence) =>
  h("span", { class: "confidence", title: "Confidence" }, h("meter", { value: confidence, low: 0.4, optimum: 1, "aria-label": "Confidence" }), percent(confidence));

/** @param {Note} note */
export const badges = (note) => [
  badge(note.lesson?.status ?? note.kind),
  note.state !== "active" && badge(note.state),
  note.scope !== "project" && badge(note.scope),
  note.block && badge("blocks"),
];

/** @param {Note} note */
export const lessonLine = ({ lesson }) =>
  lesson && h("span", { class: "family" }, lesson.family, lesson.effect !== undefined && ` (${`${signed(lesson.effect)} ${lesson.metric ?? ""}`.trim()})`, ": ");

/**
 * @param {Page} page
 * @param {Note} note
 */
export function noteSummary(page, note) {
  return h("div", { class: `note ${note.state}` },
    h("a", { class: "text", dir: "auto", href: page.href(`notes/${note.id}`) }, lessonLine(note), prose(note.text)),
    note.stale && h("p", { class: "stale" }, "Stale: ", note.stale),
    h("p", { class: "meta" },
      badges(note), meter(note.confidence),
      h("span", {}, h("bdi", {}, note.source.actor), ` via ${words(note.source.channel)}`), ago(note.created_at),
      note.files.length > 0 && h("code", {}, note.files[0], note.files.length > 1 && ` +${note.files.length - 1}`)));
}

/**
 * @param {Page} page
 * @param {Note} note
 * @param {...Child} extra
 */
export const noteItem = (page, note, ...extra) => h("li", { "data-item": true }, noteSummary(page, note), extra);

/** @param {...Child} items */
export const list = (...items) => h("ul", { class: "list" }, items);

/** @param {Passage} passage */
export const passageItem = (passage) =>
  h("li", {}, h("div", { class: "note" },
    h("p", { class: "text", dir: "auto" }, prose(passage.text)),
    h("p", { class: "meta" }, badge("document"), h("code", {}, passage.path), `version ${passage.version}`)));
