// One trial: its outcome, why, its schedule and code, and how to run it again.

import { h } from "../app/dom.js";
import { comparisonHref, optionSetting, workloadHref } from "../app/route.js";
import { samplesChart } from "../charts/trials.js";
import { explained } from "../parts/explanation.js";
import {
  formatCount,
  formatDate,
  formatError,
  formatRatio,
  formatSeconds,
  formatStatus,
} from "../parts/format.js";
import { command, copyButton, listing, stageLabels } from "../parts/listing.js";
import { conditionsOf, nameOf, rateFigure, trialBadges } from "../parts/naming.js";
import {
  emptyState,
  figure,
  linkButton,
  loaded,
  notice,
  panel,
  segments,
  speedup,
  stat,
  viewHeading,
} from "../parts/widgets.js";

/** Compiling such a trial again would only fail again. */
const UNCOMPILED = ["refused", "compile_error", "compile_timeout", "damaged"];

/** @param {Trial} trial */
export const hasCode = ({ status }) => !UNCOMPILED.includes(status);

/**
 * A trial's speed-up over another. That of the best over the default was measured by itself.
 * @param {Trial} trial
 * @param {number | null} other
 * @param {number | null} otherSeconds
 * @param {Workload} workload
 */
export function gainOver({ id, seconds }, other, otherSeconds, workload) {
  if (id === workload.best_trial && other === workload.default_trial) return workload.speedup;
  return seconds && otherSeconds && otherSeconds / seconds;
}

/**
 * Draws a trial with its workload.
 * @param {Page} page
 * @param {number} id
 * @param {(trial: TrialDetail, workload: Workload) => Content} draw
 */
export function withTrial({ store }, id, draw) {
  return loaded(store.trial(id), (trial) =>
    loaded(store.workload(trial.workload), (workload) => draw(trial, workload)),
  );
}

/**
 * @param {Page} page
 * @param {number} id
 */
export function trialView(page, id) {
  const content = withTrial(page, id, (trial, workload) => [
    trialHeading(trial, workload),
    trial.status === "ok"
      ? [
          trialStats(trial, workload),
          panel(
            { title: "Explanation" },
            loaded(page.store.explanation(id, workload), explained, "Compiling…"),
          ),
        ]
      : notice("bad", `It failed: ${formatStatus(trial.status)}`, h("p.message", trial.message)),
    h(
      "div.halves",
      schedulePanel(trial),
      h(
        "div.stack",
        samplesPanel(trial),
        panel({ title: "Reproduce", note: "Compiles and checks it again" }, command(trial.command)),
      ),
    ),
    codePanel(page, trial),
  ]);
  return { title: `Trial #${id}`, content };
}

/**
 * @param {Trial} trial
 * @param {Workload} workload
 */
function trialHeading(trial, workload) {
  /** @type {(other: number | null, name: string) => Content} */
  const compareWith = (other, name) =>
    other &&
    other !== trial.id &&
    linkButton(comparisonHref(other, trial.id), `Compare with the ${name}`);
  return viewHeading({
    crumbs: [
      h("a", { href: "#/" }, "Overview"),
      h("a", { href: workloadHref(workload.id) }, nameOf(workload)),
    ],
    title: [`Trial #${trial.id}`, trialBadges(trial, workload)],
    detail: `${conditionsOf(workload)} · run ${trial.run} · ${formatDate(trial.created_at)}`,
    actions: [
      compareWith(workload.default_trial, "default"),
      compareWith(workload.best_trial, "best"),
    ],
  });
}

/**
 * @param {Trial} trial
 * @param {Workload} workload
 */
function trialStats(trial, workload) {
  const { seconds, predicted, error, compile_seconds } = trial;
  const { default_trial, seconds: best, default_seconds: untuned } = workload;
  const gain = gainOver(trial, default_trial, untuned, workload);
  return h(
    "dl.stats",
    stat("Time", figure(seconds, formatSeconds), rateFigure(workload, seconds)),
    stat("Over the default", speedup(gain), untuned && `Untuned: ${formatSeconds(untuned)}`),
    stat(
      "Time over the best's",
      figure(seconds && best && seconds / best, formatRatio),
      best && `Best: ${formatSeconds(best)}`,
    ),
    stat("Checked error", figure(error, formatError), "Of its tolerance, at worst"),
    stat("Predicted", figure(predicted, formatSeconds), "Before it was timed"),
    stat("Compiled in", figure(compile_seconds, formatSeconds)),
  );
}

/** @param {TrialDetail} trial */
function schedulePanel({ schedule, choices }) {
  const answers = Object.entries(choices).map(([name, value]) =>
    h("li", h("span.muted", name), ` ${value}`),
  );
  return panel(
    { title: "Schedule", controls: copyButton(schedule) },
    listing("schedule", schedule),
    answers.length > 0 && h("div", h("h3", "The choices that led to it"), h("ul.answers", answers)),
  );
}

/** @param {TrialDetail} trial */
function samplesPanel({ samples }) {
  if (samples.length === 0) return panel({ title: "Timing" }, emptyState("It was not timed"));
  const note = `${formatCount(samples.length, "round")}, as measured and unscaled`;
  return panel({ title: "Timing", note }, samplesChart(samples));
}

/**
 * @param {Page} page
 * @param {TrialDetail} trial
 */
function codePanel(page, trial) {
  if (!hasCode(trial))
    return panel({ title: "Code" }, emptyState("It has none, as it did not compile"));
  const stage = optionSetting(page, "emit", trial.stages);
  const code = page.store.code(trial.id, stage);
  return panel(
    {
      title: "Code",
      controls: [
        code.data && copyButton(code.data.text),
        segments(page, "emit", stageLabels(trial.stages)),
      ],
    },
    h(
      "div.stage",
      { key: stage },
      loaded(code, ({ text }) => listing(stage, text), "Compiling…"),
    ),
  );
}
