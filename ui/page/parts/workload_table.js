// The table of workloads, and the filter over it.

import { h } from "../app/dom.js";
import { workloadHref } from "../app/route.js";
import { formatNumber, formatSeconds } from "./format.js";
import {
  STALE_ADVICE,
  VERDICTS,
  conditionsOf,
  hasFinished,
  nameOf,
  rateFigure,
  runBadge,
  stateOf,
  styledName,
} from "./naming.js";
import { orderingOf, pageOffset, pager, sortRows, table } from "./table.js";
import { badge, emptyState, figure, shareBar, speedup, unknown, withValue } from "./widgets.js";

const WORKLOADS_PER_PAGE = 25;
const SPARKLINE = { width: 88, height: 24, margin: 2 };

/**
 * @param {boolean} namesDevices
 * @returns {Column<Workload>[]}
 */
function workloadColumns(namesDevices) {
  const ranked = { style: "number", largestFirst: true };
  return [
    {
      label: "Workload",
      sort: "name",
      by: nameOf,
      style: "name",
      cell: (w) => nameCell(w, namesDevices),
    },
    {
      label: "Best time",
      sort: "time",
      by: (w) => w.seconds,
      style: "number.time",
      cell: (w) => figure(w.seconds, formatSeconds),
    },
    {
      ...ranked,
      label: "vs default",
      sort: "speedup",
      by: (w) => w.speedup,
      hint: "Speed-up over the untuned schedule",
      cell: (w) => speedup(w.speedup),
    },
    {
      ...ranked,
      label: "vs vendor",
      sort: "vendor",
      by: (w) => w.vendor?.speedup,
      hint: "Speed-up over the fastest vendor library that was timed beside it",
      cell: ({ vendor }) => [speedup(vendor?.speedup), vendor && h("small", vendor.name)],
    },
    {
      ...ranked,
      label: "Rate",
      sort: "rate",
      style: "number.rate",
      by: (w) => (w.bound === "compute" ? w.operations_per_second : w.bytes_per_second),
      cell: (w) => rateFigure(w, w.seconds),
    },
    {
      ...ranked,
      label: "Of the limit",
      sort: "limit",
      by: (w) => w.limit?.share,
      hint: "The least time that the machine's peak and bandwidth allow, over the best time",
      cell: (w) => shareBar(w.limit?.share),
    },
    { label: "Convergence", hint: "The best time so far, over the trials", cell: sparkline },
    {
      label: "More time?",
      sort: "outlook",
      by: (w) => Object.keys(VERDICTS).indexOf(w.outlook.verdict),
      cell: ({ outlook }) => badge(...VERDICTS[outlook.verdict], outlook.reason),
    },
    {
      ...ranked,
      label: "Trials",
      sort: "trials",
      by: (w) => w.trials,
      cell: (w) => formatNumber(w.trials),
    },
    {
      ...ranked,
      label: "Failed",
      sort: "failures",
      by: (w) => w.failures,
      cell: ({ failures }) => h(failures > 0 ? "span.bad" : "span.muted", formatNumber(failures)),
    },
  ];
}

/**
 * @param {Workload} workload
 * @param {boolean} namesDevice
 */
function nameCell(workload, namesDevice) {
  return [
    h("a", { href: workloadHref(workload.id) }, styledName(workload)),
    h(
      "small",
      conditionsOf(workload),
      namesDevice && ` · ${workload.device}`,
      workload.damage ? badge("bad", "Damaged") : !hasFinished(workload) && runBadge(workload),
      workload.stale && badge("warning", "Stale", STALE_ADVICE),
    ),
  ];
}

/** @param {Workload} workload */
function sparkline({ convergence, trials }) {
  if (convergence.length === 0) return unknown();
  const { width, height, margin } = SPARKLINE;
  const logs = convergence.map(([, seconds]) => Math.log(seconds));
  // A gain of under a quarter fills only part of the height, so that noise does not look like one.
  const least = Math.min(...logs);
  const span = Math.max(Math.max(...logs) - least, Math.log(1.25));
  const steps = convergence.map(([number], index) => {
    const x = (width * (number - 1)) / trials;
    const y = height - margin - ((height - 2 * margin) * (logs[index] - least)) / span;
    return index === 0 ? `M${x} ${y}` : `H${x}V${y}`;
  });
  const line = `${steps.join("")}H${width}`;
  const label = `Last gain at trial ${convergence.at(-1)?.[0]} of ${trials}`;
  return h(
    "svg.sparkline",
    { width, height, role: "img", "aria-label": label },
    h("path.area", { d: `${line}V${height}H${(width * (convergence[0][0] - 1)) / trials}Z` }),
    h("path", { d: line }),
  );
}

/**
 * @param {Page} page
 * @param {Workload[]} workloads
 */
export function workloadTable(page, workloads) {
  if (workloads.length === 0) return noMatch(page);
  const columns = workloadColumns(hasSeveralDevices(workloads));
  return [
    table("Workloads", columns, workloadsOnPage(page, workloads), orderingOf(page, columns)),
    pager(page, WORKLOADS_PER_PAGE, workloads.length),
  ];
}

/**
 * Those that the table shows, in its order.
 * @param {Page} page
 * @param {Workload[]} workloads
 */
export function workloadsOnPage(page, workloads) {
  const columns = workloadColumns(false);
  const offset = pageOffset(page, WORKLOADS_PER_PAGE, workloads.length);
  return sortRows(workloads, columns, orderingOf(page, columns)).slice(
    offset,
    offset + WORKLOADS_PER_PAGE,
  );
}

/** @param {Workload[]} workloads */
export const hasSeveralDevices = (workloads) =>
  workloads.some(({ device }) => device !== workloads[0].device);

/** @param {Page} page */
export function filterField(page) {
  return h("input", {
    type: "search",
    "aria-label": "Filter the workloads",
    placeholder: "Filter by name, size or state",
    value: page.params.get("q") ?? "",
    oninput: withValue((q) => page.set({ q, page: null })),
  });
}

/**
 * Those whose description has every word of the filter.
 * @param {Page} page
 * @param {Workload[]} workloads
 */
export function filterWorkloads(page, workloads) {
  const words = (page.params.get("q") ?? "").toLowerCase().split(/[\s,]+/);
  return workloads.filter((workload) => {
    const { device, outlook } = workload;
    const description = [
      nameOf(workload),
      conditionsOf(workload),
      device,
      stateOf(workload),
      VERDICTS[outlook.verdict][1],
    ];
    return words.every((word) => description.join(" ").toLowerCase().includes(word));
  });
}

/** @param {Page} page */
export function noMatch(page) {
  return emptyState(
    "No workload matches",
    h("button.button", { onclick: () => page.set({ q: null }) }, "Clear the filter"),
  );
}
