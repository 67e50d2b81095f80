// Searching and browsing notes.
import { h } from "../dom.js";
import { capitalized, plural } from "../format.js";
import { searchField, selectField } from "../parts/fields.js";
import { list, noteItem, passageItem } from "../parts/notes.js";
import { empty, more, results } from "../parts/states.js";
import { card, heading } from "../parts/widgets.js";

const kinds = ["constraint", "preference", "decision", "finding", "pitfall", "pattern", "learning", "lesson", "context"];
const states = ["active", "proposed", "superseded", "retired"];
const pageSize = 50;

/** @typedef {(note: Note) => HTMLElement} Item */

/** @param {Page} page */
export async function notesPage(page) {
  /** @param {string[]} names */
  const options = (names) => names.map((name) => [name, capitalized(name)]);
  const form = h("form", { class: "filters", role: "search" },
    searchField(page, "Search by words, file or id"),
    selectField(page, "kind", "Kind", [["", "Any kind"], ...options(kinds)]),
    selectField(page, "state", "State", [...options(states), ["all", "Any state"]]));
  const stale = new Map((await page.call("last_anchor_check")).notes.map((note) => [note.id, note.stale]));
  /** @type {Item} */
  const item = (note) => noteItem(page, { ...note, stale: stale.get(note.id) });
  const found = await results(page, form, ({ q, kind, state }) => (q.trim() ? search(page, item, q.trim(), kind, state) : browse(page, item, kind, state)));
  return [heading("Notes", "All that is known here. A search ranks it as an agent's recall would."), form, found];
}

/**
 * @param {Page} page
 * @param {Item} item
 * @param {string} kind
 * @param {string} state
 */
async function browse(page, item, kind, state) {
  const entries = list();
  let total = 0;
  const load = async () => {
    const found = await page.call("list", { kind, state, limit: pageSize, offset: entries.childElementCount });
    entries.append(...found.notes.map(item));
    total = found.total;
    return entries.childElementCount < total;
  };
  const longer = await load();
  if (total > 0) return [card(`${plural(total, "note")}, newest first`, entries), longer && more("Show more", load)];
  if (kind || state !== "active") return empty("No such notes", "Try another kind or state.");
  return empty("No notes yet", "Write one, or learn from the repository's history:", 'afterword remember "The cart tests need the tax fixture"\nafterword learn git');
}

/**
 * @param {Page} page
 * @param {Item} item
 * @param {string} query
 * @param {string} kind
 * @param {string} state
 */
async function search(page, item, query, kind, state) {
  if (/^n_[a-z0-9]{11}$/.test(query)) return card("The note with this id", list(item((await page.call("show", { id: query })).note)));
  // Recall knows only active notes or all of them, so one past state is picked from a longer list.
  const picked = state !== "active" && state !== "all";
  const found = await page.call("recall", { query, kind, all: state !== "active", limit: picked ? 10 * pageSize : pageSize });
  const notes = found.notes.filter((note) => !picked || note.state === state).slice(0, pageSize);
  if (notes.length + found.passages.length === 0) {
    return empty("Nothing matches", state === "active" ? "Try other words, or “Any state” to search retired and superseded notes too." : "Try other words.");
  }
  return [
    notes.length > 0 && card(notes.length === pageSize ? `The ${pageSize} best matches` : plural(notes.length, "match", "matches"), list(notes.map(item))),
    found.passages.length > 0 && card("In documents", list(found.passages.map(passageItem))),
  ];
}
