// The first view. It answers, in order: did it finish, how much faster is each kernel, is more time
// worth spending, what holds the best back, and how is it shipped.

import { h } from "../app/dom.js";
import { hrefOf, workloadHref } from "../app/route.js";
import { rooflineChart } from "../charts/workloads.js";
import {
  formatCount,
  formatDate,
  formatDuration,
  formatRatio,
  formatShare,
} from "../parts/format.js";
import { command, databaseFlag } from "../parts/listing.js";
import { hasFinished, nameOf, stateOf } from "../parts/naming.js";
import { runTable, spendingOf } from "../parts/run_table.js";
import { geometricMean, medianOf, sumOf } from "../parts/statistics.js";
import {
  emptyState,
  figure,
  loaded,
  panel,
  primaryButton,
  shareBar,
  stat,
  viewHeading,
} from "../parts/widgets.js";
import { filterField, filterWorkloads, workloadTable } from "../parts/workload_table.js";

const RUNS_SHOWN = 6;

/** @param {Page} page */
export function overviewView(page) {
  const runs = page.store.runs();
  const content = withWorkloads(page, (workloads) => {
    const shown = filterWorkloads(page, workloads);
    return [
      overviewHeading(workloads, runs.data?.items[0]),
      overviewStats(workloads),
      panel({ title: "Workloads", controls: filterField(page) }, workloadTable(page, shown)),
      shown.length > 0 &&
        panel(
          {
            title: "Roofline",
            note: "Bandwidth depends on size: the slopes are the highest and the lowest here",
          },
          rooflineChart(shown),
        ),
      panel(
        { title: "Latest runs" },
        loaded(runs, ({ items }) =>
          runTable(items.filter((run, index) => index < RUNS_SHOWN || run.state === "running")),
        ),
      ),
    ];
  });
  return { title: "Overview", content };
}

/**
 * Draws the workloads, or else says how to get one.
 * @param {Page} page
 * @param {(workloads: Workload[]) => Content} draw
 */
export function withWorkloads(page, draw) {
  const example = `strop tune matmul --size M=256,N=256,K=256 ${databaseFlag(page)}`;
  return loaded(page.store.workloads(), (workloads) =>
    workloads.length > 0
      ? draw(workloads)
      : h(
          "div.panel",
          emptyState(
            "Nothing has been tuned yet",
            h(
              "p",
              "Tune a kernel",
              !page.isReport && ", and its trials appear here as they come",
              ":",
            ),
            command(example),
          ),
        ),
  );
}

/**
 * @param {Workload[]} workloads
 * @param {Run | undefined} latest
 */
function overviewHeading(workloads, latest) {
  const trials = formatCount(sumOf(workloads.map((w) => w.trials)), "trial");
  const spent = formatDuration(sumOf(workloads.map((w) => w.spent_seconds)));
  return viewHeading({
    title: overallState(workloads),
    detail:
      latest?.state === "running"
        ? [
            h("a", { href: workloadHref(latest.workload) }, nameOf(latest)),
            shareBar(latest.progress),
            spendingOf(latest),
          ]
        : [`${trials} in ${spent}`, latest && ` · last active ${formatDate(latest.updated_at)}`],
    actions: primaryButton("#/export", "Export a library"),
  });
}

/** @param {Workload[]} workloads */
function overallState(workloads) {
  const running = workloads.filter(({ state }) => state === "running").length;
  if (running > 0) return `Tuning ${formatCount(running, "workload")} now`;
  const stopped = workloads.filter((workload) => !hasFinished(workload)).length;
  return stopped > 0 ? `${formatCount(stopped, "workload")} did not finish` : "Tuning has finished";
}

/** @param {Workload[]} workloads */
function overviewStats(workloads) {
  const shares = workloads.flatMap(({ limit }) => limit?.share ?? []);
  const improving = workloads.filter(({ outlook }) => outlook.verdict === "improving").length;
  const early = workloads.filter(({ outlook }) => outlook.verdict === "unknown").length;
  /** @param {number} count */
  const outOfAll = (count) => [count, " ", h("span.unit", `of ${workloads.length}`)];
  return h(
    "dl.stats",
    stat("Finished", outOfAll(workloads.filter(hasFinished).length), unfinishedLinks(workloads)),
    speedupStat(
      "Over the default",
      workloads.flatMap((w) => w.speedup ?? []),
      "No trial has worked yet",
    ),
    speedupStat(
      "Over the vendor",
      workloads.flatMap((w) => w.vendor?.speedup ?? []),
      "No library was timed",
    ),
    stat(
      "Still improving",
      outOfAll(improving),
      improving > 0
        ? h("a", { href: hrefOf("/", { q: "improving" }) }, "Worth more time")
        : early > 0
          ? `Too early to say for ${early}`
          : "More time would gain little",
    ),
    stat(
      "Of the limit",
      figure(shares.length > 0 ? medianOf(shares) : null, formatShare),
      shares.length > 0 ? summaryNote("Median", shares, formatShare) : "No limits were measured",
    ),
  );
}

/** @param {Workload[]} workloads */
function unfinishedLinks(workloads) {
  const states = workloads.filter((w) => !hasFinished(w)).map(stateOf);
  if (states.length === 0) return "Every run came to its end";
  return [...new Set(states)].map((q, index) => [
    index > 0 && ", ",
    h("a", { href: hrefOf("/", { q }) }, `${states.filter((state) => state === q).length} ${q}`),
  ]);
}

/**
 * @param {string} label
 * @param {number[]} ratios
 * @param {string} absence
 */
function speedupStat(label, ratios, absence) {
  if (ratios.length === 0) return stat(label, figure(null, formatRatio), absence);
  return stat(
    label,
    formatRatio(geometricMean(ratios)),
    summaryNote("Geomean", ratios, formatRatio),
  );
}

/**
 * @param {string} summary
 * @param {number[]} values
 * @param {(value: number) => string} format
 */
function summaryNote(summary, values, format) {
  if (values.length === 1) return "Of one workload";
  const [least, greatest] = [Math.min(...values), Math.max(...values)].map(format);
  return `${summary} of ${values.length}: ${least} to ${greatest}`;
}
