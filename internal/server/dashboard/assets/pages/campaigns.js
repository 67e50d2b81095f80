// The project's campaigns, and all their lessons.
import { h } from "../dom.js";
import { count, measure } from "../format.js";
import { inbox, journal } from "../parts/journal.js";
import { list, noteItem } from "../parts/notes.js";
import { empty } from "../parts/states.js";
import { ago, badge, card, heading, table } from "../parts/widgets.js";

/** @param {Page} page */
export async function campaignsPage(page) {
  const [{ campaigns }, { notes: lessons }] = await Promise.all([page.call("list_campaigns"), page.call("list_lessons")]);
  return [
    heading("Campaigns", "Long efforts: what was tried, what was kept, and the lessons."),
    campaigns.length > 0 ? campaignTable(page, campaigns)
      : empty("No campaigns yet", "A campaign keeps an orchestrator's tries and journal when its context is lost.", "afterword campaign start faster-build --metric seconds --goal min"),
    lessons.length > 0 && card("Lessons", list(lessons.map((lesson) => noteItem(page, lesson)))),
    // With no name, the API means the project's own inbox and journal only while no campaign is active.
    campaigns.every(({ status }) => status !== "active") && await Promise.all([inbox(page, ""), journal(page, "")]),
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
