// A short report of what an action did.
import { fill, h } from "../dom.js";

export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * @param {string} text
 * @param {{ failed?: boolean, undo?: () => void }} [options]
 */
export function toast(text, { failed, undo } = {}) {
  const shown = h("div", { class: failed ? "toast failed" : "toast" }, h("span", {}, text));
  if (undo) shown.append(h("button", { class: "plain", click: () => { shown.remove(); undo(); } }, "Undo"));
  shown.append(h("button", { class: "plain", "aria-label": "Dismiss", click: () => shown.remove() }, "×"));
  fill(toasts, shown);
  if (!failed && !undo) setTimeout(() => shown.remove(), 10_000);
}
