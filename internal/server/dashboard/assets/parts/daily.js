// A chart with a stacked bar for each day.
import { svg } from "../dom.js";
import { day } from "../format.js";
import { chart, thinned, ticks } from "./chart.js";

/**
 * @param {Group[]} days
 * @param {object} spec
 * @param {string} spec.label
 * @param {string} spec.summary
 * @param {{ style: string, label: string, value: (totals: Totals) => number }[]} spec.series from the bottom up
 * @param {(totals: Totals) => string} spec.describe
 * @param {(value: number) => string} spec.yLabel
 * @param {number} spec.unit is the smallest step of the axis
 */
export function dailyChart(days, { label, summary, series, describe, yLabel, unit }) {
  const highest = Math.max(...days.map((totals) => series.reduce((sum, { value }) => sum + value(totals), 0)));
  return chart({
    label, summary, yLabel,
    xRange: [-0.5, days.length - 0.5],
    xTicks: (most) => thinned(days.map(({ name }, i) => [i, day(name)]), most),
    yTicks: ticks(0, highest, unit),
    stops: days.map((totals, i) => ({ x: i, text: `${day(totals.name)}: ${totals.runs > 0 ? describe(totals) : "no runs"}` })),
    legend: series.map((one) => [one.style, one.label]),
    marks: ({ x, y }) => days.map((totals, i) => {
      const width = Math.min(36, (x(1) - x(0)) * 0.72);
      let top = 0;
      return series.filter(({ value }) => value(totals) > 0).map(({ style, value }) => {
        const bottom = top;
        top += value(totals);
        return svg("rect", { class: `bar ${style}`, x: x(i) - width / 2, y: y(top), width, height: Math.max(1, y(bottom) - y(top) - 1), rx: 1.5 });
      });
    }),
  });
}
