// The journal and the inbox, of a campaign or of the project itself.
import { h } from "../dom.js";
import { more } from "./states.js";
import { ago, badge, card, prose } from "./widgets.js";

const pageSize = 20;

/**
 * @param {JournalEntry} entry
 * @param {Child} [mark]
 */
const line = (entry, mark) =>
  h("li", {}, h("p", { dir: "auto" }, entry.purged ? h("i", {}, "Purged") : prose(entry.text)),
    h("p", { class: "meta" }, mark, h("span", {}, `#${entry.id}`), h("bdi", {}, entry.created_by), ago(entry.created_at)));

/**
 * Returns the journal newest first, or nothing if it is empty.
 * @param {Page} page
 * @param {string} campaign
 */
export async function journal(page, campaign) {
  const lines = h("ol", { class: "timeline" });
  let before = 0;
  const load = async () => {
    const { entries, total } = await page.call("read_journal", { campaign, limit: pageSize, before });
    before = entries[0]?.id ?? before;
    lines.append(...entries.toReversed().map((entry) => line(entry)));
    return entries.length === pageSize && lines.childElementCount < total;
  };
  const longer = await load();
  return lines.hasChildNodes() && card("Journal", lines, longer && more("Show older lines", load));
}

/**
 * Returns the open messages, or nothing if there are none.
 * @param {Page} page
 * @param {string} campaign
 */
export async function inbox(page, campaign) {
  const { messages } = await page.call("read_inbox", { campaign });
  return messages.length > 0 && card("Open messages",
    h("ol", { class: "timeline" }, messages.map((message) => line(message, badge(message.priority === 0 ? "urgent" : `priority ${message.priority}`)))));
}
