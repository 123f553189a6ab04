// Charts with a point for each workload.

import { h } from "../app/dom.js";
import { workloadHref } from "../app/route.js";
import { GIGA, formatBandwidth, formatFlops, formatSeconds, formatShare } from "../parts/format.js";
import { conditionsOf, limitSeconds, nameOf, sizesOf, targetOf } from "../parts/naming.js";
import { emptyState } from "../parts/widgets.js";
import { hasSeveralDevices } from "../parts/workload_table.js";
import { axis, evenTicks, labelAxis, logAxis } from "./axes.js";
import { chart, disjoint, dots, line, seriesColour } from "./chart.js";

/** More points than this are drawn small and bare. */
const MOST_DETAILED_POINTS = 24;

/** @typedef {Workload & { operations: number, bytes: number, seconds: number }} RatedWorkload */

/**
 * @param {Workload} workload
 * @returns {workload is RatedWorkload}
 */
const hasRates = (workload) => Boolean(workload.operations && workload.bytes && workload.seconds);

/** @param {RatedWorkload} workload */
function rooflineMark(workload) {
  const { id, operations, bytes, seconds, limit } = workload;
  const tip = [
    nameOf(workload),
    conditionsOf(workload),
    `${formatFlops(operations / seconds)} · ${formatBandwidth(bytes / seconds)}`,
  ];
  if (limit?.share) tip.push(`${formatShare(limit.share)} of its limit`);
  return { x: operations / bytes, y: operations / seconds / GIGA, tip, href: workloadHref(id) };
}

/**
 * Bandwidth depends on the size of a workload's data, so a machine has a roof for the highest and
 * the lowest that its workloads meet.
 * @param {RatedWorkload[]} workloads Of one machine.
 * @param {string} colour
 * @param {[number, number]} range Of intensities.
 */
function roofs(workloads, colour, [left, right]) {
  const limits = workloads.flatMap(({ limit }) => limit ?? []);
  if (limits.length === 0) return [];
  const peak = Math.max(...limits.map((limit) => limit.operations_per_second));
  const bandwidths = limits.map((limit) => limit.bytes_per_second);
  /** @param {number} bandwidth */
  const roof = (bandwidth) =>
    [left, Math.min(Math.max(peak / bandwidth, left), right), right].map((x) => ({
      x,
      y: Math.min(x * bandwidth, peak) / GIGA,
    }));
  return [
    line(colour, roof(Math.max(...bandwidths)), { borderWidth: 1.5 }),
    line(colour, roof(Math.min(...bandwidths)), { borderWidth: 1, borderDash: [5, 3] }),
  ];
}

/**
 * A line from each workload's point up to its own limit.
 * @param {RatedWorkload[]} workloads
 */
function stems(workloads) {
  const strokes = workloads
    .filter(({ limit }) => limit)
    .map((workload) => {
      const { x, y } = rooflineMark(workload);
      return [
        { x, y },
        { x, y: workload.operations / Number(workload.limit?.seconds) / GIGA },
      ];
    });
  return line("faint", disjoint(strokes), { label: "Up to its own limit", borderWidth: 1 });
}

/** @param {Workload[]} all */
export function rooflineChart(all) {
  const workloads = all.filter(hasRates);
  if (workloads.length === 0) {
    return emptyState(
      "Nothing to place yet",
      h("p", "A workload needs a trial that worked, and some arithmetic."),
    );
  }
  /** @param {Workload} workload */
  const machineOf = (workload) => `${workload.device} · ${targetOf(workload)}`;
  const intensities = workloads.map(({ operations, bytes }) => operations / bytes);
  /** @type {[number, number]} */
  const range = [Math.min(...intensities, 1) / 2, Math.max(...intensities, 10) * 2];
  const isDetailed = workloads.length <= MOST_DETAILED_POINTS;
  const series = [...new Set(workloads.map(machineOf))].flatMap((label, index) => {
    const own = workloads.filter((workload) => machineOf(workload) === label);
    const marks = own.map((workload) => ({
      ...rooflineMark(workload),
      caption: isDetailed ? workload.kernel : undefined,
    }));
    const colour = seriesColour(index);
    return [
      dots(colour, marks, {
        label,
        pointRadius: isDetailed ? 4.5 : 2.5,
        pointHoverRadius: 6,
        borderWidth: 1,
      }),
      ...roofs(own, colour, range),
    ];
  });
  if (isDetailed) series.push(stems(workloads));
  const rates = series.flatMap(({ data }) => data.map(({ y }) => y)).filter(Number.isFinite);
  return chart(
    "Each workload's rate against its arithmetic intensity, under the machine's limits",
    {
      x: logAxis("Operations per byte", range),
      y: logAxis("GFLOP/s", [Math.min(...rates) / 1.4, Math.max(...rates) * 1.6]),
    },
    series,
  );
}

/**
 * A row for each workload of one kernel, with its best's rate among the others.
 * @param {Workload[]} all
 */
export function ratesChart(all) {
  const workloads = all.filter(({ seconds, bytes }) => seconds && bytes);
  if (workloads.length === 0) return emptyState("No trial of this kernel has worked yet");
  const isCompute = workloads.some(({ bound }) => bound === "compute");
  const format = isCompute ? formatFlops : formatBandwidth;
  /** @type {(name: string, timeOf: (w: Workload) => number | null | undefined) => Mark[]} */
  const marks = (name, timeOf) =>
    workloads.flatMap((workload, y) => {
      const seconds = timeOf(workload);
      if (!seconds) return [];
      const rate = Number(isCompute ? workload.operations : workload.bytes) / seconds;
      const tip = [nameOf(workload), `${name}: ${formatSeconds(seconds)}, ${format(rate)}`];
      return [{ x: rate / GIGA, y, tip, href: workloadHref(workload.id) }];
    });
  const [best, untuned] = [
    marks("Best", (w) => w.seconds),
    marks("Default", (w) => w.default_seconds),
  ];
  const series = [
    dots("accent", best, { label: "Best", pointRadius: 6, pointHoverRadius: 7, borderWidth: 1.5 }),
    dots("faint", untuned, { label: "Default", pointRadius: 4.5, borderWidth: 1 }),
    dots(
      "violet",
      marks("Vendor", (w) => w.vendor?.seconds),
      { label: "Vendor library", pointRadius: 4.5, borderWidth: 1 },
    ),
    dots("good", marks("Limit", limitSeconds), {
      label: "Machine's limit",
      pointStyle: "crossRot",
      pointRadius: 6,
      borderWidth: 2,
    }),
    line(
      "line",
      disjoint(
        best.map(({ x, y }) => [
          { x: 0, y },
          { x, y },
        ]),
      ),
      { borderWidth: 4 },
    ),
  ];
  const most = 1.05 * Math.max(...series.flatMap(({ data }) => data.map(({ x }) => x || 0)));
  const labels = workloads.map((workload) => [
    sizesOf(workload),
    conditionsOf(workload),
    ...(hasSeveralDevices(workloads) ? [workload.device] : []),
  ]);
  return chart(
    "The rate of each shape and device",
    {
      x: axis(isCompute ? "GFLOP/s" : "GB/s", [0, most], evenTicks(0, most), (value) =>
        value.toLocaleString("en"),
      ),
      y: { ...labelAxis("", labels), reverse: true },
    },
    series,
    workloads.length,
  );
}
