// Axes, with few ticks at round values.

import { themed } from "../app/theme.js";
import { formatSeconds } from "../parts/format.js";

/** @typedef {NonNullable<import("./chart.js").Axes[string]>} Axis */

const MOST_TICKS = 7;

/**
 * @param {string} title
 * @param {[min: number, max: number]} range
 * @param {number[]} ticks
 * @param {(value: number) => string | string[]} format
 * @param {"linear" | "logarithmic"} [type]
 */
export function axis(title, [min, max], ticks, format, type = "linear") {
  const color = themed("muted");
  return /** @type {Axis} */ ({
    type,
    min,
    max,
    title: { display: Boolean(title), text: title, color },
    grid: { color: `${themed("line")}aa`, borderColor: themed("line"), tickLength: 5 },
    ticks: {
      color,
      maxRotation: 0,
      autoSkipPadding: 12,
      callback: (value) => format(Number(value)),
    },
    afterBuildTicks: (scale) => {
      scale.ticks = ticks
        .filter((value) => value >= min && value <= max)
        .map((value) => ({ value }));
    },
  });
}

/**
 * The multiples of the first step that gives few enough.
 * @param {number} min
 * @param {number} max
 * @param {number[]} [steps] By default 1, 2 or 5 times a power of ten.
 */
export function evenTicks(min, max, steps = roundSteps(max - min)) {
  const step = steps.find((size) => (max - min) / size <= MOST_TICKS) ?? max - min;
  const first = Math.ceil(min / step);
  return Array.from(
    { length: Math.floor(max / step) - first + 1 },
    (_, index) => (first + index) * step,
  );
}

/** @param {number} span */
function roundSteps(span) {
  const unit = 10 ** Math.floor(Math.log10(span / MOST_TICKS));
  return [1, 2, 5, 10].map((factor) => factor * unit);
}

/**
 * From 0 to a count.
 * @param {string} title
 * @param {number} count
 */
export function countAxis(title, count) {
  const ticks = evenTicks(0, count + 1).filter(Number.isInteger);
  return axis(title, [0, count * 1.01 + 1], ticks, (value) => value.toLocaleString("en"));
}

/**
 * A range that holds the values, with a margin.
 * @param {number[]} values
 * @returns {[number, number]}
 */
export function logRange(values) {
  const [least, greatest] = [Math.min(...values), Math.max(...values)];
  const margin = Math.max((greatest / least) ** 0.07, 1.03);
  return [least / margin, greatest * margin];
}

/**
 * @param {string} title
 * @param {[number, number]} range
 * @param {(value: number) => string} [format]
 */
export function logAxis(title, range, format = (value) => String(Number(value.toPrecision(3)))) {
  const [min, max] = range;
  const decades = Math.log10(max / min);
  const factors =
    decades > 3.5 ? [1] : decades > 2 ? [1, 3] : decades > 1 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const powers = Array.from(
    { length: Math.ceil(decades) + 1 },
    (_, index) => 10 ** (Math.floor(Math.log10(min)) + index),
  );
  const ticks =
    decades > 0.7
      ? powers.flatMap((power) => factors.map((factor) => factor * power))
      : evenTicks(min, max);
  return axis(title, range, ticks, format, "logarithmic");
}

/**
 * @param {string} title
 * @param {number[]} times
 */
export function timeAxis(title, times) {
  return logAxis(title, logRange(times), (seconds) =>
    formatSeconds(seconds).replace(/\.0+ |(\.\d)0 /, "$1 "),
  );
}

/**
 * Has the labels at 0, 1, 2 and so on.
 * @param {string} title
 * @param {(string | string[])[]} labels
 */
export function labelAxis(title, labels) {
  const drawn = axis(
    title,
    [-0.6, labels.length - 0.4],
    [...labels.keys()],
    (index) => labels[index],
  );
  return /** @type {Axis} */ ({ ...drawn, grid: { ...drawn.grid, drawOnChartArea: false } });
}
