// A workload's table of trials, which the server sorts, filters and pages.

import { h } from "../app/dom.js";
import { comparisonHref, numberSetting, optionSetting, toQuery } from "../app/route.js";
import {
  formatDate,
  formatNumber,
  formatRatio,
  formatSeconds,
  formatStatus,
} from "../parts/format.js";
import { rateFigure, trialBadges, trialLink } from "../parts/naming.js";
import { orderingOf, pager, table } from "../parts/table.js";
import { emptyState, figure, loaded, menu, panel } from "../parts/widgets.js";

const TRIALS_PER_PAGE = 20;

/**
 * @param {Page} page
 * @param {WorkloadDetail} workload
 */
export function trialsPanel(page, workload) {
  const filters = statusFilters(workload);
  const status = optionSetting(
    page,
    "status",
    filters.map(([value]) => value),
  );
  const columns = trialColumns(workload);
  const ordering = orderingOf(page, columns);
  const query = toQuery({
    status,
    sort: ordering.sort,
    order: ordering.descending ? "desc" : "asc",
    limit: TRIALS_PER_PAGE,
    offset: ((numberSetting(page, "page") ?? 1) - 1) * TRIALS_PER_PAGE,
  });
  const reset = () => page.set({ status: null, sort: null, order: null, page: null });
  return panel(
    {
      title: "Trials",
      note: page.isReport && "A report holds the fastest, the first, and one of each failure",
      controls: menu("Status", filters, status, (value) =>
        page.set({ status: value, sort: null, order: null, page: null }),
      ),
    },
    loaded(page.store.trials(workload.id, query), ({ items, total }) =>
      items.length > 0
        ? [table("Trials", columns, items, ordering), pager(page, TRIALS_PER_PAGE, total)]
        : emptyState(
            "No trials here",
            workload.trials > 0 && h("button.button", { onclick: reset }, "Show all"),
          ),
    ),
  );
}

/**
 * @param {WorkloadDetail} workload
 * @returns {[string, string][]}
 */
function statusFilters({ trials, failures, statuses }) {
  const counts = { "": trials, ok: 0, failed: failures, ...statuses };
  return Object.entries(counts).map(([status, count]) => [
    status,
    `${formatStatus(status) || "all"} (${formatNumber(count)})`,
  ]);
}

/**
 * @param {Workload} workload
 * @returns {Column<Trial>[]}
 */
function trialColumns(workload) {
  const { best_trial: best, seconds: bestSeconds } = workload;
  return [
    {
      label: "Trial",
      sort: "id",
      largestFirst: true,
      cell: (trial) => [trialLink(trial.id), trialBadges(trial, workload)],
    },
    {
      label: "Time",
      sort: "seconds",
      style: "number.time",
      cell: ({ seconds }) => figure(seconds, formatSeconds),
    },
    {
      label: "vs best",
      style: "number",
      hint: "Its time over the best's",
      cell: ({ seconds }) => figure(seconds && bestSeconds && seconds / bestSeconds, formatRatio),
    },
    { label: "Rate", style: "number.rate", cell: ({ seconds }) => rateFigure(workload, seconds) },
    {
      label: "Predicted",
      style: "number.time",
      cell: ({ predicted }) => figure(predicted, formatSeconds),
    },
    {
      label: "Compiling",
      style: "number.time",
      cell: (trial) => figure(trial.compile_seconds || null, formatSeconds),
    },
    { label: "Message", style: "wide", cell: ({ message }) => message?.split("\n")[0] },
    {
      label: "When",
      style: "number",
      cell: (trial) => h("span.muted", formatDate(trial.created_at)),
    },
    {
      label: "Compare",
      style: "number",
      cell: ({ id }) =>
        best && id !== best && h("a", { href: comparisonHref(id, best) }, "with best"),
    },
  ];
}
