// The table of runs.

import { h } from "../app/dom.js";
import { workloadHref } from "../app/route.js";
import { formatCount, formatDate, formatDuration, formatNumber } from "./format.js";
import { ENDINGS, runBadge, styledName, targetOf } from "./naming.js";
import { table } from "./table.js";
import { shareBar } from "./widgets.js";

/** @param {Run} run */
export function spendingOf({ spent_trials, budget_trials, spent_seconds, budget_seconds }) {
  const trials = budget_trials
    ? `${formatNumber(spent_trials)} of ${formatCount(budget_trials, "trial")}`
    : formatCount(spent_trials, "trial");
  const time = [spent_seconds, ...(budget_seconds ? [budget_seconds] : [])].map(formatDuration);
  return `${trials} · ${time.join(" of ")}`;
}

/**
 * How it ended, or else how far it has come.
 * @param {Run} run
 */
export function runProgress({ state, end, progress }) {
  return state === "finished" ? h("span.muted", ENDINGS[end ?? ""]) : shareBar(progress);
}

/** @param {Run[]} runs */
export function runTable(runs) {
  /** @type {Column<Run>[]} */
  const columns = [
    {
      label: "Workload",
      style: "name",
      cell: (run) => [
        h("a", { href: workloadHref(run.workload) }, styledName(run)),
        h("small", targetOf(run)),
      ],
    },
    { label: "State", cell: runBadge },
    { label: "Progress", style: "progress", cell: runProgress },
    { label: "Spent", cell: spendingOf },
    { label: "Last active", style: "number", cell: (run) => formatDate(run.updated_at) },
  ];
  return table("Runs", columns, runs);
}
