// What all charts share: axes, a legend, and a cursor for the pointer and the arrow keys whose reading is spelled out.
import { fill, h, sized, svg } from "../dom.js";

/**
 * @typedef {object} Scales
 * @property {(value: number) => number} x
 * @property {(value: number) => number} y
 *
 * @typedef {object} Chart
 * @property {string} label
 * @property {string} summary is read out while the cursor is nowhere
 * @property {number} [height]
 * @property {[number, number]} xRange
 * @property {(most: number) => [number, string][]} xTicks
 * @property {number[]} yTicks span the axis
 * @property {(value: number) => string} yLabel
 * @property {{ x: number, text: string }[]} stops are where the cursor can rest, from left to right
 * @property {(scales: Scales) => Child} marks
 * @property {string[][]} [legend] each a class and its label
 */

/**
 * Returns round values that span a range.
 * @param {number} low
 * @param {number} high
 * @param {number} [least] is the smallest step
 */
export function ticks(low, high, least = 0) {
  const span = high - low || Math.abs(high) || 1;
  const unit = 10 ** Math.floor(Math.log10(span / 4));
  const step = Math.max(least, unit * ([1, 2, 5].find((factor) => factor * unit >= span / 4) ?? 10));
  const first = Math.floor(low / step);
  const steps = Math.max(1, Math.ceil(high / step) - first);
  return Array.from({ length: steps + 1 }, (_, i) => (first + i) * step);
}

/**
 * Returns at most so many of the values, evenly spaced and ending with the last.
 * @template Value
 * @param {Value[]} values
 * @param {number} most
 */
export function thinned(values, most) {
  const every = Math.ceil(values.length / most);
  return values.filter((_, i) => (values.length - 1 - i) % every === 0);
}

/** @param {Chart} spec */
export function chart(spec) {
  const { stops, yTicks, xRange: [xLow, xHigh], height = 190 } = spec;
  const reading = h("p", { class: "reading", "aria-live": "polite" }, spec.summary);
  const cursor = svg("line", { class: "cursor", y1: 4, y2: height - 24, visibility: "hidden" });
  const left = 14 + 6.5 * Math.max(...yTicks.map((tick) => spec.yLabel(tick).length));
  const [yLow, yHigh] = [yTicks[0], yTicks[yTicks.length - 1]];
  let right = 0;
  let at = -1;
  /** @type {Scales} */
  const { x, y } = {
    x: (value) => left + ((value - xLow) / (xHigh - xLow || 1)) * (right - left),
    y: (value) => height - 24 - ((value - yLow) / (yHigh - yLow)) * (height - 34),
  };

  /** @param {number} index of a stop, or -1 */
  const rest = (index) => {
    at = index;
    fill(reading, stops[at]?.text ?? spec.summary);
    cursor.setAttribute("visibility", stops[at] ? "visible" : "hidden");
    if (stops[at]) cursor.setAttribute("transform", `translate(${x(stops[at].x)})`);
  };
  /** @param {PointerEvent} event */
  const point = (event) => {
    const distances = stops.map((stop) => Math.abs(x(stop.x) - (event.clientX - plot.getBoundingClientRect().left)));
    rest(distances.lastIndexOf(distances.reduce((a, b) => Math.min(a, b), Infinity)));
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    const last = stops.length - 1;
    const to = { ArrowLeft: at < 0 ? last : at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    rest(Math.max(0, Math.min(last, to)));
  };

  const plot = sized({
    class: "plot", tabindex: 0, role: "group", "aria-label": `${spec.label}. The arrow keys read its values.`,
    pointermove: point, pointerdown: point, pointerleave: (event) => event.pointerType === "mouse" && rest(-1), blur: () => rest(-1), keydown,
  }, (width) => {
    right = width - 8;
    return svg("svg", { width, height, "aria-hidden": "true" },
      yTicks.map((tick) => [
        svg("line", { class: "rule", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
        svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, spec.yLabel(tick))]),
      spec.xTicks(Math.max(2, Math.floor(width / 90))).map(([value, text]) =>
        svg("text", { x: Math.min(x(value), width - 3.4 * text.length), y: height - 6, "text-anchor": "middle" }, text)),
      cursor, spec.marks({ x, y }));
  });
  plot.style.height = `${height}px`;
  return h("figure", { class: "chart" }, reading, plot, spec.legend && legend(spec.legend));
}

/** @param {string[][]} entries each a class and its label */
export const legend = (entries) => h("p", { class: "legend" }, entries.map(([style, label]) => h("span", {}, h("i", { class: style }), label)));
