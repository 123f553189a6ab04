// Charts with a point for each trial, or each round of one.

import { trialHref } from "../app/route.js";
import { formatDate, formatSeconds, formatStatus } from "../parts/format.js";
import { limitSeconds } from "../parts/naming.js";
import { medianOf } from "../parts/statistics.js";
import { axis, countAxis, evenTicks, logRange, timeAxis } from "./axes.js";
import { chart, dots, guide, line, seriesColour } from "./chart.js";

/** @typedef {HistoryPoint & { seconds: number }} TimedPoint */

const CLOCK_STEPS = [
  1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 21600, 43200, 86400, 604800,
];

/**
 * @param {HistoryPoint} point
 * @returns {point is TimedPoint}
 */
export const isTimed = (point) => point.status === "ok" && Boolean(point.seconds);

/**
 * @param {HistoryPoint} point
 * @param {number} x
 * @param {number} y
 * @returns {Mark}
 */
function trialMark(point, x, y) {
  const tip = [
    `Trial #${point.id}`,
    isTimed(point) ? formatSeconds(point.seconds) : formatStatus(point.status),
  ];
  if (point.predicted) tip.push(`Predicted: ${formatSeconds(point.predicted)}`);
  return { x, y, tip, href: trialHref(point.id) };
}

/**
 * A line that steps down at each of the marks, and holds the last until `end`.
 * @param {string} colour
 * @param {string} label
 * @param {Mark[]} marks
 * @param {number} end
 */
function staircase(colour, label, marks, end) {
  const data = [...marks, ...marks.slice(-1).map(({ y }) => ({ x: end, y }))];
  const pointRadius = [...marks.map(() => 3), 0];
  return line(colour, data, {
    label,
    stepped: "before",
    pointRadius,
    pointHoverRadius: 5,
    pointHitRadius: 8,
  });
}

/**
 * @param {number} first
 * @param {number} last
 */
function clockAxis(first, last) {
  const margin = Math.max((last - first) / 100, 1);
  const zone = new Date(first * 1000).getTimezoneOffset() * 60;
  const ticks = evenTicks(first - margin - zone, last + margin - zone, CLOCK_STEPS).map(
    (tick) => tick + zone,
  );
  /** @param {number} stamp */
  const clock = (stamp) => new Date(stamp * 1000).toLocaleTimeString("en", { hourCycle: "h23" });
  return axis("", [first - margin, last + margin], ticks, last - first > 600 ? formatDate : clock);
}

/**
 * Level lines at the times that the trials are measured against.
 * @param {Workload} workload
 * @param {number[]} ends
 */
function yardsticks(workload, ends) {
  const { default_seconds, vendor } = workload;
  /** @param {number | null | undefined} y */
  const level = (y) => (y ? ends.map((x) => ({ x, y })) : []);
  return [
    guide("muted", "Default", level(default_seconds)),
    guide("violet", vendor?.name ?? "", level(vendor?.seconds)),
    guide("good", "Machine's limit", level(limitSeconds(workload))),
  ];
}

/**
 * @param {Workload} workload
 * @param {TrialHistory} history
 * @param {boolean} byClock
 */
export function historyChart(workload, { total, points, best }, byClock) {
  /** @param {HistoryPoint} point */
  const xOf = (point) => (byClock ? point.created_at : point.number);
  /** @param {TimedPoint} point */
  const mark = (point) => trialMark(point, xOf(point), point.seconds);
  const xs = [...points, ...best].map(xOf);
  const [first, last] = [Math.min(...xs), byClock ? Math.max(...xs) : total];
  const timed = [
    staircase("accent", "Best so far", best.filter(isTimed).map(mark), last),
    dots("muted", points.filter(isTimed).map(mark), {
      label: "Trial",
      pointRadius: points.length > 300 ? 2 : 3,
    }),
    ...yardsticks(workload, [first, last]),
  ];
  const times = timed.flatMap(({ data }) => data.map(({ y }) => y));
  // A failure has no time, so it goes in a row above the others.
  const top = logRange(times)[1];
  const failures = points
    .filter((point) => !isTimed(point))
    .map((point) => trialMark(point, xOf(point), top));
  return chart(
    "The time of each trial, and the best so far",
    {
      x: byClock ? clockAxis(first, last) : countAxis("Trials", total),
      y: timeAxis("Time of one call", failures.length > 0 ? [...times, top] : times),
    },
    [
      ...timed,
      dots("bad", failures, {
        label: "Failed",
        pointStyle: "crossRot",
        borderWidth: 1.5,
        pointRadius: 4,
      }),
    ],
  );
}

/** @param {(TimedPoint & { predicted: number })[]} points */
export function predictionChart(points) {
  const times = points.flatMap(({ seconds, predicted }) => [seconds, predicted]);
  return chart(
    "Predicted against measured time",
    { x: timeAxis("Predicted", times), y: timeAxis("Measured", times) },
    [
      dots(
        "accent",
        points.map((point) => trialMark(point, point.predicted, point.seconds)),
        { label: "Trial", pointRadius: 2.5 },
      ),
      guide(
        "muted",
        "Exact",
        logRange(times).map((time) => ({ x: time, y: time })),
      ),
    ],
  );
}

/**
 * The fastest trial so far of each run, against the trials that the run has made.
 * @param {Run[]} runs
 * @param {TrialHistory} history
 */
export function runsChart(runs, { points, best }) {
  const trials = [...points, ...best].sort((a, b) => a.number - b.number);
  const series = runs.map((run, index) => {
    const own = trials.filter((point) => point.run === run.id);
    const marks = [];
    for (const point of own.filter(isTimed)) {
      const mark = trialMark(point, point.number - own[0].number + 1, point.seconds);
      if (marks.length === 0 || mark.y < marks[marks.length - 1].y) marks.push(mark);
    }
    return staircase(
      seriesColour(index),
      `Run ${run.id}`,
      marks,
      Math.max(run.spent_trials, marks.at(-1)?.x ?? 0),
    );
  });
  const marks = series.flatMap(({ data }) => data);
  return (
    marks.length > 0 &&
    chart(
      "The fastest trial of each run, as it went on",
      {
        x: countAxis("Trials into the run", Math.max(...marks.map(({ x }) => x))),
        y: timeAxis(
          "Time of one call",
          marks.map(({ y }) => y),
        ),
      },
      series,
    )
  );
}

/** @param {number[]} samples */
export function samplesChart(samples) {
  const median = medianOf(samples);
  const marks = samples.map((y, index) => ({
    x: index + 1,
    y,
    tip: [`Round ${index + 1}`, formatSeconds(y)],
  }));
  return chart(
    "The time of one call in each round",
    { x: countAxis("Round", samples.length), y: timeAxis("Time of one call", samples) },
    [
      dots("accent", marks, { label: "Round", pointRadius: 3.5 }),
      guide(
        "muted",
        `Median, ${formatSeconds(median)}`,
        [0, samples.length + 1].map((x) => ({ x, y: median })),
      ),
    ],
  );
}
