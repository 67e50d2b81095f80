// How notes, runs, files and tags are tied together.
import { fill, h } from "../dom.js";
import { capitalized, plural, words } from "../format.js";
import { legend } from "../parts/chart.js";
import { searchField, selectField, switchField } from "../parts/fields.js";
import { network } from "../parts/network.js";
import { empty, results } from "../parts/states.js";
import { heading, prose } from "../parts/widgets.js";

/** @typedef {{ depth: string, runs: string }} View */

const fewRuns = 5;

/** @param {Page} page */
export async function graphPage(page) {
  const form = h("form", { class: "filters", role: "search" },
    searchField(page, "Start from words, a path or an id"),
    selectField(page, "runs", "Runs to draw", [["", "A few runs"], ["all", "All runs"]]),
    switchField(page, "depth", "How far to go", [["1", "1 step"], ["2", "2 steps"], ["3", "3 steps"]], "2"));
  const picture = await results(page, form, ({ q, depth, runs }) => load(page, q.trim(), { depth, runs }));
  return [heading("Graph", "How notes, runs and files are tied. Briefs follow these ties."), form, picture];
}

/**
 * Returns the newest note that is likely to have ties, else the newest run.
 * @param {Page} page
 */
async function usualStart(page) {
  const { notes } = await page.call("list");
  const tied = notes.find((note) => note.files.length > 0 || note.tags.length > 0 || note.source.run);
  return tied?.id ?? (await page.call("list_runs", { limit: 1 })).runs.at(0)?.id ?? notes.at(0)?.id;
}

/**
 * Keeps the nearest runs, which would otherwise crowd out the notes, and drops what only the others led to.
 * @param {Graph} graph
 * @returns {Graph}
 */
function withFewRuns(graph) {
  const hidden = new Set(graph.nodes.filter(({ type }) => type === "run").slice(fewRuns).map(({ id }) => id));
  const edges = graph.edges.filter(({ from, to }) => !hidden.has(from) && !hidden.has(to));
  /** @param {Graph["edges"]} some */
  const ends = (some) => new Set(some.flatMap(({ from, to }) => [from, to]));
  const [before, after] = [ends(graph.edges), ends(edges)];
  const nodes = graph.nodes.filter(({ id }, i) => i === 0 || after.has(id) || !before.has(id));
  return { nodes, edges, truncated: graph.truncated || hidden.size > 0 };
}

/**
 * @param {Page} page
 * @param {string} given
 * @param {View} view
 */
async function load(page, given, view) {
  const query = given || (await usualStart(page));
  if (!query) return empty("The graph is empty", "It grows from runs, and from notes that have files or tags:", 'afterword remember "Round only here" --file money.go');
  const whole = await page.call("graph", { query, depth: Number(view.depth) });
  const graph = view.runs === "all" ? whole : withFewRuns(whole);
  if (graph.nodes.length === 0) return empty("Nothing is tied to that", "Try other words, or a path from the repository's root.");

  const panel = h("section", { class: "card ties", tabindex: -1, "aria-label": "The selected node" });
  /** @param {GraphNode} node */
  const show = (node) => {
    light(node.id);
    fill(panel, details(page, graph, node, view, select));
  };
  /** @param {GraphNode} node */
  const select = (node) => {
    show(node);
    panel.focus({ preventScroll: true });
  };
  const { element, light } = network(graph, select);
  show(graph.nodes[0]);
  const types = [...new Set(graph.nodes.map((node) => node.type))].sort();
  return h("div", { class: "grid graph" },
    h("section", { class: "card" },
      h("p", { class: "reading" }, `${plural(graph.nodes.length, "node")} and ${plural(graph.edges.length, "tie")}`, graph.truncated && "; more are not drawn"),
      element, legend(types.map((type) => [`type-${type}`, capitalized(words(type))]))),
    panel);
}

/**
 * Describes a node, with a button for each neighbour.
 * @param {Page} page
 * @param {Graph} graph
 * @param {GraphNode} node
 * @param {View} view
 * @param {(node: GraphNode) => void} select
 */
function details(page, graph, node, view, select) {
  const nodes = new Map(graph.nodes.map((one) => [one.id, one]));
  const ties = graph.edges.filter(({ from, to }) => from === node.id || to === node.id).map(({ from, to, relation }) => {
    const other = nodes.get(from === node.id ? to : from) ?? node;
    return h("li", {}, h("button", { class: "plain", click: () => select(other) },
      h("span", { class: "meta" }, h("i", { class: `type-${other.type}` }), from === node.id ? `${words(relation)} →` : `← ${words(relation)}`),
      h("span", { dir: "auto" }, prose(other.label))));
  });
  return [
    h("p", { class: "eyebrow" }, words(node.type)), h("h2", { dir: "auto" }, prose(node.label)),
    h("p", { class: "meta" },
      ["note", "run"].includes(node.type) && h("a", { href: page.href(`${node.type}s/${node.id}`) }, `Open the ${node.type}`),
      h("a", { href: page.href("graph", { q: node.id, ...view }) }, "Start from here")),
    ties.length > 0 ? h("ul", {}, ties) : h("p", { class: "hint" }, "Nothing is tied to it yet."),
  ];
}
