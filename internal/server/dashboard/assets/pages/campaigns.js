// The project's campaigns, and all their lessons.
import { h } from "../dom.js";
import { count, measure } from "../format.js";
import { inbox, journal } from "../parts/journal.js";
import { list, noteItem } from "../parts/notes.js";
import { empty } from "../parts/states.js";
import { ago, badge, card, heading, table } from "../parts/widgets.js";

/** The name that the API takes for the project's own journal and inbox. */
const projectItself = "0";

/** @param {Page} page */
export async function campaignsPage(page) {
  const [{ campaigns }, { notes: lessons }, messages, lines] = await Promise.all([
    page.call("list_campaigns"), page.call("list_lessons"), inbox(page, projectItself), journal(page, projectItself),
  ]);
  return [
    heading("Campaigns", "Long efforts: what was tried, what was kept, and the lessons."),
    campaigns.length > 0 ? campaignTable(page, campaigns)
      : empty("No campaigns yet", "A campaign keeps an orchestrator's tries and journal when its context is lost.", "afterword campaign start faster-build --metric seconds --goal min"),
    lessons.length > 0 && card("Lessons", list(lessons.map((lesson) => noteItem(page, lesson)))),
    (messages || lines) && [h("h2", { class: "eyebrow" }, "Outside any campaign"), messages, lines],
  ];
}

/**
 * @param {Page} page
 * @param {Campaign[]} campaigns
 */
const campaignTable = (page, campaigns) => h("section", { class: "card" }, table([
  { label: "Campaign", style: "wide", cell: (campaign) => h("a", { href: page.href(`campaigns/${campaign.id}`) }, campaign.name) },
  { label: "Status", cell: (campaign) => badge(campaign.status) },
  { label: "Metric", style: "minor", cell: ({ metric, goal }) => (metric ? `${metric}${goal ? ` (${goal})` : ""}` : "–") },
  { label: "Head", style: "number", cell: ({ head }) => (head?.value === undefined ? "–" : measure(head.value)) },
  { label: "Kept", style: "number minor", cell: ({ kept, candidates }) => `${count(kept)} of ${count(candidates)}` },
  { label: "Started", style: "number minor", cell: (campaign) => ago(campaign.created_at) },
], campaigns.toReversed()).element);
