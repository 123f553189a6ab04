// One workload across its runs.

import { h } from "../app/dom.js";
import { comparisonHref, numberSetting } from "../app/route.js";
import { runsChart } from "../charts/trials.js";
import { formatDate, formatSeconds } from "../parts/format.js";
import { runBadge, trialLink } from "../parts/naming.js";
import { runProgress, spendingOf } from "../parts/run_table.js";
import { table } from "../parts/table.js";
import { emptyState, figure, loaded, panel, speedup } from "../parts/widgets.js";
import { comparisonView, workloadMenu } from "./compare.js";

/** As many as there are colours to tell them apart. */
const RUNS_CHARTED = 6;

/** @param {Page} page */
export function compareRunsView(page) {
  return comparisonView(page, (workloads) => {
    const id = numberSetting(page, "workload") ?? workloads[0].id;
    const history = page.store.history(id);
    return [
      h(
        "div.controls",
        workloadMenu(workloads, id, (workload) => page.set({ workload: workload.id })),
      ),
      loaded(page.store.runs(id), ({ items }) => {
        const runs = [...items].sort((a, b) => a.id - b.id);
        return [
          panel(
            {
              title: "Fastest trial of each run",
              note: "A later run goes on from the earlier ones, and repeats none of their trials",
            },
            loaded(
              history,
              (trials) =>
                runsChart(runs.slice(-RUNS_CHARTED), trials) || emptyState("No trial has worked"),
            ),
          ),
          panel({ title: "Runs" }, table("Runs", runColumns(runs), runs)),
        ];
      }),
    ];
  });
}

/**
 * @param {Run[]} runs The oldest first.
 * @returns {Column<Run>[]}
 */
function runColumns(runs) {
  /** @param {Run} run */
  const gainOf = (run) => {
    const before = runs[runs.indexOf(run) - 1];
    if (!before?.best_trial || !run.best_trial) return null;
    if (before.best_trial === run.best_trial) return h("span.muted", "None");
    return [
      speedup(Number(before.best_seconds) / Number(run.best_seconds)),
      " ",
      h("a", { href: comparisonHref(before.best_trial, run.best_trial) }, "Compare"),
    ];
  };
  return [
    { label: "Run", cell: (run) => run.id },
    {
      label: "Best after it",
      style: "number.time",
      cell: (run) => figure(run.best_seconds, formatSeconds),
    },
    { label: "Trial", cell: (run) => trialLink(run.best_trial) },
    { label: "Gain", hint: "Over the best of the run before", cell: gainOf },
    { label: "Strategy", cell: (run) => run.strategy },
    { label: "State", cell: runBadge },
    { label: "Progress", style: "progress", cell: runProgress },
    { label: "Spent", cell: spendingOf },
    { label: "Started", style: "number", cell: (run) => formatDate(run.started_at) },
  ];
}
