// One workload: how its search went, why its best is best, and every trial.

import { h } from "../app/dom.js";
import { comparisonHref, hrefOf, trialHref } from "../app/route.js";
import { historyChart, isTimed, predictionChart } from "../charts/trials.js";
import { explained } from "../parts/explanation.js";
import {
  formatCount,
  formatNumber,
  formatSeconds,
  formatShare,
  formatStatus,
} from "../parts/format.js";
import { listing } from "../parts/listing.js";
import {
  STALE_ADVICE,
  VERDICTS,
  conditionsOf,
  limitSeconds,
  nameOf,
  rateFigure,
  runBadge,
  styledName,
  trialLink,
} from "../parts/naming.js";
import { runProgress, spendingOf } from "../parts/run_table.js";
import {
  badge,
  emptyState,
  figure,
  linkButton,
  loaded,
  notice,
  panel,
  primaryButton,
  segments,
  speedup,
  stat,
  viewHeading,
} from "../parts/widgets.js";
import { choicesPanel } from "./workload_choices.js";
import { trialsPanel } from "./workload_trials.js";

/**
 * @param {Page} page
 * @param {number} id
 */
export function workloadView(page, id) {
  const resource = page.store.workload(id);
  const content = loaded(resource, (workload) => [
    workloadHeading(workload),
    workload.damage && notice("bad", "Its record is damaged", workload.damage),
    workload.stale && notice("warning", "Its best trial is stale", STALE_ADVICE),
    workloadStats(workload, page.store.runs(id).data?.items[0]),
    historyPanel(page, workload),
    bestPanel(page, workload),
    sourcePanel(workload),
    choicesPanel(page, workload),
    h("div.halves", predictionPanel(page, workload), failuresPanel(page, workload)),
    trialsPanel(page, workload),
  ]);
  return { title: resource.data ? nameOf(resource.data) : "Workload", content };
}

/** @param {Workload} workload */
function workloadHeading(workload) {
  const { id, kernel, device, best_trial: best } = workload;
  return viewHeading({
    crumbs: h("a", { href: "#/" }, "Overview"),
    title: styledName(workload),
    detail: `${conditionsOf(workload)} · ${device}`,
    actions: [
      linkButton(hrefOf("/compare/kernel", { name: kernel }), "Other shapes"),
      linkButton(hrefOf("/compare/runs", { workload: id }), "Runs"),
      best && [
        linkButton(trialHref(best), "Best trial"),
        primaryButton(hrefOf("/export", { workloads: id }), "Export"),
      ],
    ],
  });
}

/**
 * @param {Workload} workload
 * @param {Run | undefined} run The latest.
 */
function workloadStats(workload, run) {
  const { seconds, default_seconds, vendor, vendor_note, outlook, limit } = workload;
  const least = limitSeconds(workload);
  return h(
    "dl.stats",
    stat("Latest run", runBadge(workload), run && [runProgress(run), h("div", spendingOf(run))]),
    stat(
      "Best time",
      figure(seconds, formatSeconds),
      seconds ? rateFigure(workload, seconds) : "No trial has worked",
    ),
    stat(
      "Over the default",
      speedup(workload.speedup),
      default_seconds && `Untuned: ${formatSeconds(default_seconds)}`,
    ),
    stat(
      "Over the vendor",
      speedup(vendor?.speedup),
      vendor
        ? `${vendor.name}: ${formatSeconds(vendor.seconds)}`
        : (vendor_note ?? "No library was timed"),
    ),
    stat(
      "Of the limit",
      figure(limit?.share, formatShare),
      least ? `Least possible: ${formatSeconds(least)}` : "No limits were measured",
    ),
    stat("More time?", badge(...VERDICTS[outlook.verdict]), outlook.reason),
  );
}

/**
 * @param {Page} page
 * @param {Workload} workload
 */
function historyPanel(page, workload) {
  const resource = page.store.history(workload.id);
  const [total, drawn] = [resource.data?.total ?? 0, resource.data?.points.length ?? 0];
  return panel(
    {
      title: "Search",
      note:
        drawn < total
          ? `${formatNumber(drawn)} of ${formatCount(total, "trial")} at even steps, and each best`
          : "Click a point to open its trial",
      controls: segments(page, "axis", { trials: "By trial", clock: "By clock" }),
    },
    loaded(resource, (history) =>
      [...history.points, ...history.best].some(isTimed)
        ? historyChart(workload, history, page.params.get("axis") === "clock")
        : emptyState(
            total > 0 ? "No trial has worked" : "No trials yet",
            total > 0 && h("p", "The causes are under Failures."),
          ),
    ),
  );
}

/**
 * @param {Page} page
 * @param {Workload} workload
 */
function bestPanel(page, workload) {
  const { id, best_trial: best, default_trial: untuned } = workload;
  return panel(
    {
      title: "Why the best is best",
      controls:
        best &&
        untuned &&
        best !== untuned &&
        h("a", { href: comparisonHref(untuned, best) }, "Compare with the default"),
    },
    best
      ? loaded(page.store.explanation(best, workload, `best of ${id}`), explained, "Compiling…")
      : emptyState("There is no best yet"),
  );
}

/** @param {WorkloadDetail} workload */
function sourcePanel({ source, source_name }) {
  return panel(
    { title: "Source", controls: h("small", source_name) },
    source ? listing("source", source) : emptyState("The source cannot be read"),
  );
}

/**
 * @param {Page} page
 * @param {Workload} workload
 */
function predictionPanel(page, workload) {
  return panel(
    {
      title: "Predicted against measured",
      note: "What the search expected, before it timed each trial",
    },
    loaded(page.store.history(workload.id), (history) => {
      const points = history.points
        .filter(isTimed)
        .flatMap((point) => (point.predicted ? { ...point, predicted: point.predicted } : []));
      if (points.length > 0) return predictionChart(points);
      return emptyState(
        "No predictions",
        h("p", "The random and exhaustive strategies make none."),
      );
    }),
  );
}

/**
 * @param {Page} page
 * @param {Workload} workload
 */
function failuresPanel(page, { id, failures, trials }) {
  /** @param {Failure} failure */
  const cause = ({ status, trials: count, example, message }) =>
    h(
      "li",
      { key: example },
      h(
        "div.controls",
        badge("bad", formatStatus(status)),
        h("strong", formatCount(count, "trial")),
        h("span.muted", "such as ", trialLink(example)),
      ),
      h("p.message", message.split("\n")[0]),
    );
  return panel(
    {
      title: "Failures",
      note: `${formatNumber(failures)} of ${formatCount(trials, "trial")}, by cause`,
    },
    loaded(page.store.failures(id), ({ items }) =>
      items.length > 0
        ? h("ul.causes", { tabindex: 0 }, items.map(cause))
        : emptyState("No trial has failed"),
    ),
  );
}
