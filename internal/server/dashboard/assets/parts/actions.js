// What a person can do to a note. A button is offered only if the token may use it.
import { messageOf } from "../api.js";
import { fill, h } from "../dom.js";
import { capitalized, percent, plural, shorten } from "../format.js";
import { toast } from "./toast.js";
import { prose } from "./widgets.js";

/**
 * Mirrors the engine's rule, which alone decides.
 * @param {Viewer} viewer
 * @param {Note} note
 */
function mayChange({ role, only }, { scope }) {
  return role !== "read" && (scope === "project" || (!only?.length && (scope !== "global" || role === "admin")));
}

/**
 * Runs a change, draws the page again, and reports the result.
 * @param {Page} page
 * @param {() => Promise<string>} change
 */
async function perform(page, change) {
  try {
    const report = await change();
    await page.refresh();
    toast(report);
  } catch (error) {
    toast(messageOf(error), { failed: true });
  }
}

/**
 * Asks for a change in a dialog, which stays open with what was typed if the change fails.
 * @param {string} title
 * @param {string} verb
 * @param {Child} fields
 * @param {() => Promise<() => Promise<void>>} change returns what to do once the dialog has closed
 */
function ask(title, verb, fields, change) {
  const problem = h("p", { class: "problem", role: "alert" });
  const confirm = h("button", { class: "primary" }, verb);
  /** @param {SubmitEvent} event */
  const submit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      const next = await change();
      dialog.close();
      await next();
    } catch (error) {
      fill(problem, prose(capitalized(messageOf(error))));
      confirm.disabled = false;
      confirm.focus();
    }
  };
  const dialog = h("dialog", { "aria-label": title, close: () => dialog.remove() },
    h("form", { submit }, h("h2", {}, title), fields, problem,
      h("div", { class: "actions" }, h("button", { type: "button", click: () => dialog.close() }, "Cancel"), confirm)));
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {HTMLInputElement} input */
const reasonField = (input) => h("label", {}, "Reason (optional)", input);

/**
 * @param {Page} page
 * @param {Note} note
 */
function supersede(page, note) {
  const text = h("textarea", { name: "text", rows: 6, required: true, dir: "auto" }, note.text);
  const reason = h("input", { name: "reason", autocomplete: "off" });
  const files = h("textarea", { name: "files", rows: 2, class: "code", required: true }, note.files.join("\n"));
  const fields = [
    h("p", { class: "hint" }, "A new note takes this one's place. The old text stays in its history."),
    h("label", {}, "What is true now", text),
    note.files.length > 0 && h("label", {}, "Anchors, one to a line", files),
    reasonField(reason),
  ];
  ask("Supersede the note", "Supersede", fields, async () => {
    const anchors = files.value.split("\n").map((line) => line.trim()).filter(Boolean);
    const newer = await page.call("supersede", { id: note.id, text: text.value, reason: reason.value, files: anchors });
    return async () => {
      if (page.id === note.id) location.hash = page.href(`notes/${newer.note.id}`);
      else await page.refresh();
      toast(newer.masked ? `Superseded, with ${plural(newer.masked, "secret")} masked.` : "Superseded.");
    };
  });
}

/**
 * @param {Page} page
 * @param {Note} note
 */
function retire(page, note) {
  const reason = h("input", { name: "reason", autocomplete: "off" });
  const fields = [
    h("blockquote", { dir: "auto" }, prose(shorten(note.text, 300))),
    h("p", { class: "hint" }, "It leaves briefs, and is not learned again. You can restore it."),
    reasonField(reason),
  ];
  ask("Retire the note", "Retire", fields, async () => {
    await page.call("retire", { id: note.id, reason: reason.value });
    return async () => {
      await page.refresh();
      toast("Retired.", { undo: () => restore(page, note) });
    };
  });
}

/** @type {(page: Page, note: Note) => Promise<void>} */
const restore = (page, { id }) => perform(page, () => page.call("restore", { id }).then(() => "Restored."));

/** @type {(page: Page, note: Note) => Promise<void>} */
const accept = (page, { id }) => perform(page, () => page.call("accept", { id }).then(() => "Accepted. It can now be briefed."));

/** @type {(page: Page, note: Note) => Promise<void>} */
const vouch = (page, { id, confidence }) => perform(page, async () => {
  const { note } = await page.call("feedback", { id, verdict: "helpful" });
  return note.confidence > confidence ? `Its confidence is now ${percent(note.confidence)}.` : "Your word on this note has been counted today.";
});

/**
 * Returns the buttons that fit a note's state.
 * @param {Page} page
 * @param {Note} note
 */
export function actions(page, note) {
  if (!mayChange(page.viewer, note) || note.state === "superseded") return undefined;
  // The second click of a double click would land on the next note of a queue.
  /** @type {(label: string, act: (page: Page, note: Note) => void, style?: string) => Child} */
  const button = (label, act, style) => h("button", { class: style, "data-action": act.name, click: (event) => event.detail < 2 && act(page, note) }, label);
  return h("div", { class: "actions" },
    note.state === "proposed" && button("Accept", accept, "primary"),
    note.state === "active" && note.confidence < 0.8 && !note.stale && button("Still true", vouch),
    note.state === "retired" ? button("Restore", restore) : [button("Supersede", supersede), button("Retire", retire)]);
}
