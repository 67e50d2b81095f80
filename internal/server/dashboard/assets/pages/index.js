// The table of pages.
import { empty } from "../parts/states.js";
import { heading } from "../parts/widgets.js";
import { briefPage } from "./brief.js";
import { campaignPage } from "./campaign.js";
import { campaignsPage } from "./campaigns.js";
import { graphPage } from "./graph.js";
import { notePage } from "./note.js";
import { notesPage } from "./notes.js";
import { overviewPage } from "./overview.js";
import { reviewPage } from "./review.js";
import { runPage } from "./run.js";
import { runsPage } from "./runs.js";

/** @typedef {(page: Page) => Promise<Child>} Draw */

/**
 * A section draws all of its things, or one whose id is in the address.
 * @type {{ name: string, label: string, all: Draw, one?: Draw, icon: string }[]}
 */
export const sections = [
  { name: "", label: "Overview", all: overviewPage, icon: "M5 20v-8M12 20V4M19 20V9" },
  { name: "notes", label: "Notes", all: notesPage, one: notePage, icon: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h4" },
  { name: "review", label: "Review", all: reviewPage, icon: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M8 12l3 3l5-6" },
  { name: "brief", label: "Brief", all: briefPage, icon: "M4 5h16v12H10l-4 4v-4H4zM8 9h8M8 13h5" },
  { name: "campaigns", label: "Campaigns", all: campaignsPage, one: campaignPage, icon: "M6 21V4h13l-3 4l3 5H6" },
  { name: "runs", label: "Runs", all: runsPage, one: runPage, icon: "M7 4l13 8l-13 8z" },
  { name: "graph", label: "Graph", all: graphPage, icon: "M3 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0M15 5a3 3 0 1 0 6 0a3 3 0 1 0-6 0M15 19a3 3 0 1 0 6 0a3 3 0 1 0-6 0M9 10l6-4M9 14l6 4" },
];

/**
 * Draws the page with a name, or says why there is none.
 * @param {string} name
 * @param {string} id
 * @param {Page | undefined} page is missing if there is no project to show
 * @param {Project[]} projects
 * @returns {Promise<Child>}
 */
export async function findPage(name, id, page, projects) {
  const section = sections.find((candidate) => candidate.name === name);
  const draw = id ? section?.one : section?.all;
  if (projects.length === 0) {
    return [heading("Welcome"), empty("Nothing has been written yet", "A project appears with its first note or run. In a repository, run these and reload this page:",
      'afterword remember "The cart tests need the tax fixture"\nafterword setup claude')];
  }
  if (!page) return [heading("No such project"), empty("This link names a project that is not here", "It may be beyond your token's reach. Pick one from the list of projects.")];
  return draw ? draw(page) : [heading("No such page"), empty("There is nothing at this address", "Pick a page from the navigation.")];
}
