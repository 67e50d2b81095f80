// Places the nodes of a graph. It uses no chance, so the same graph always looks the same.

const rounds = 300;
const goldenAngle = Math.PI * (3 - Math.sqrt(5));

/**
 * Returns each node's place, from 0 to 1 on both axes: edges pull, all nodes push apart, and the moves cool down.
 * @param {Graph} graph
 * @returns {Map<string, Point>}
 */
export function layOut({ nodes, edges }) {
  const bodies = nodes.map((_, i) => ({ x: Math.sqrt(i) * Math.cos(i * goldenAngle), y: Math.sqrt(i) * Math.sin(i * goldenAngle), dx: 0, dy: 0 }));
  const indexes = new Map(nodes.map(({ id }, i) => [id, i]));
  const springs = edges.map(({ from, to }) => [bodies[indexes.get(from) ?? 0], bodies[indexes.get(to) ?? 0]]);
  /** @type {(a: typeof bodies[0], b: typeof bodies[0], strength: (distance: number) => number) => void} */
  const push = (a, b, strength) => {
    const [x, y] = [a.x - b.x, a.y - b.y];
    const distance = Math.max(0.01, Math.sqrt(x * x + y * y));
    const force = strength(distance) / distance;
    a.dx += x * force;
    a.dy += y * force;
    b.dx -= x * force;
    b.dy -= y * force;
  };
  const [repel, attract] = [(/** @type {number} */ d) => 1 / d, (/** @type {number} */ d) => -0.5 * d];
  for (let round = 0; round < rounds; round++) {
    for (const body of bodies) [body.dx, body.dy] = [-0.4 * body.x, -0.4 * body.y];
    for (let i = 0; i < bodies.length; i++) {
      for (let j = 0; j < i; j++) push(bodies[i], bodies[j], repel);
    }
    for (const [a, b] of springs) push(a, b, attract);
    const longest = 1.5 * (1 - round / rounds) ** 2;
    for (const body of bodies) {
      const share = Math.min(1, longest / (Math.hypot(body.dx, body.dy) || 1));
      body.x += body.dx * share;
      body.y += body.dy * share;
    }
  }
  const [xs, ys] = [spread(bodies.map(({ x }) => x)), spread(bodies.map(({ y }) => y))];
  return new Map(nodes.map(({ id }, i) => [id, { x: xs[i], y: ys[i] }]));
}

/** @param {number[]} values */
function spread(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return values.map((value) => (high - low < 0.01 ? 0.5 : (value - low) / (high - low)));
}
