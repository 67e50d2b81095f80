// Draws a graph, with as many labels as fit.
import { sized, svg } from "../dom.js";
import { shorten, words } from "../format.js";
import { layOut } from "./layout.js";

/**
 * Returns the labels that fit, each on a side where it covers no other label and no node. Runs choose last.
 * @param {GraphNode[]} nodes
 * @param {(id: string) => Point} place
 * @param {number} width
 */
function placeLabels(nodes, place, width) {
  const taken = nodes.map(({ id }) => ({ left: place(id).x - 6, right: place(id).x + 6, y: place(id).y }));
  /** @type {Map<string, { text: string, side: number }>} */
  const labels = new Map();
  for (const node of [nodes[0], ...nodes.slice(1).sort((a, b) => Number(a.type === "run") - Number(b.type === "run"))]) {
    const { x, y } = place(node.id);
    const name = node.type === "file" ? (node.label.split("/").at(-1) ?? "") : node.label.replaceAll("`", "");
    const outward = x > width / 2 ? 1 : -1;
    for (const [side, letters] of [[outward, 30], [-outward, 30], [outward, 16], [-outward, 16]]) {
      const text = shorten(name, letters);
      const [left, right] = [x + side * 12, x + side * (14 + text.length * 6)].sort((a, b) => a - b);
      if (left < 0 || right > width || taken.some((box) => box.left < right && left < box.right && Math.abs(box.y - y) < 13)) continue;
      taken.push({ left, right, y });
      labels.set(node.id, { text, side });
      break;
    }
  }
  return labels;
}

/**
 * Returns the picture, and a function that lights up a node and its neighbours.
 * @param {Graph} graph
 * @param {(node: GraphNode) => void} onSelect
 */
export function network(graph, onSelect) {
  const places = layOut(graph);
  let selected = "";
  /** @param {string} id */
  const light = (id) => {
    selected = id;
    const near = new Set(graph.edges.filter(({ from, to }) => from === id || to === id).flatMap(({ from, to }) => [from, to]));
    element.querySelectorAll(".edge").forEach((edge, i) => edge.classList.toggle("lit", [graph.edges[i].from, graph.edges[i].to].includes(id)));
    element.querySelectorAll(".node").forEach((node, i) => {
      node.classList.toggle("lit", near.has(graph.nodes[i].id));
      node.setAttribute("aria-pressed", String(graph.nodes[i].id === id));
    });
  };

  const element = sized({ class: "network" }, (width) => {
    const height = element.clientHeight;
    const margin = Math.max(24, width * (graph.nodes.length < 8 ? 0.28 : 0.1));
    /** @param {string} id */
    const place = (id) => {
      const { x, y } = places.get(id) ?? { x: 0.5, y: 0.5 };
      return { x: margin + x * (width - 2 * margin), y: 28 + y * (height - 56) };
    };
    const labels = placeLabels(graph.nodes, place, width);
    queueMicrotask(() => light(selected));
    return svg("svg", { width, height, role: "group", "aria-label": "The graph" },
      graph.edges.map(({ from, to }) => svg("line", { class: "edge", x1: place(from).x, y1: place(from).y, x2: place(to).x, y2: place(to).y })),
      graph.nodes.map((node, i) => {
        const label = labels.get(node.id);
        return svg("g", {
          class: `node type-${node.type}`, transform: `translate(${place(node.id).x} ${place(node.id).y})`,
          // One stop for Tab: the list beside the picture leads from node to node.
          tabindex: i === 0 ? 0 : -1, role: "button", "aria-label": `${words(node.type)}: ${node.label}`,
          click: () => onSelect(node), keydown: (event) => ["Enter", " "].includes(event.key) && onSelect(node),
        },
        svg("title", {}, node.label), svg("circle", { class: "reach", r: 14 }), svg("circle", { class: "dot", r: node.type === "note" ? 7 : 5.5 }),
        label && svg("text", { x: label.side * 12, y: 4, "text-anchor": label.side > 0 ? "start" : "end" }, label.text));
      }));
  });
  return { element, light };
}
