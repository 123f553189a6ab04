// Time against the answers to one choice, as a box for each.

import { trialHref } from "../app/route.js";
import { formatCount, formatSeconds } from "../parts/format.js";
import { labelAxis, timeAxis } from "./axes.js";
import { chart, disjoint, dots, line } from "./chart.js";

/** @param {Choice} choice */
export function choiceChart({ name, values, best_value }) {
  /** @type {(from: number, to: number) => Mark[]} */
  const bars = (from, to) =>
    disjoint(
      values.map(({ seconds }, x) => [
        { x, y: seconds[from] },
        { x, y: seconds[to] },
      ]),
    );
  const fastest = values.map(({ value, trials, best_trial, seconds: [least, , median] }, x) => ({
    x,
    y: least,
    href: trialHref(best_trial),
    tip: [
      `${name} = ${value}`,
      formatCount(trials, "trial"),
      `Fastest: ${formatSeconds(least)}`,
      `Median: ${formatSeconds(median)}`,
    ],
  }));
  const medians = fastest.map(({ x, tip }) => ({ x, y: values[x].seconds[2], tip }));
  /** @param {{ x: number }} mark */
  const isBest = ({ x }) => values[x].value === best_value;
  return chart(
    `Time against ${name}`,
    {
      x: labelAxis(
        name,
        values.map(({ value }) => String(value)),
      ),
      y: timeAxis(
        "Time of one call",
        values.flatMap(({ seconds }) => seconds),
      ),
    },
    [
      dots("good", fastest.filter(isBest), {
        label: "The best's answer",
        pointRadius: 5.5,
        borderWidth: 1.5,
      }),
      dots(
        "accent",
        fastest.filter((mark) => !isBest(mark)),
        { label: "Fastest", pointRadius: 4, borderWidth: 1 },
      ),
      dots("text", medians, {
        pointStyle: "line",
        pointRadius: 12,
        pointHoverRadius: 12,
        borderWidth: 2,
      }),
      line("faint", bars(1, 3), {
        label: "Middle half, with the median",
        borderWidth: values.length > 8 ? 8 : 18,
      }),
      line("faint", bars(0, 4), { borderWidth: 1 }),
    ],
  );
}
