// Two trials: their figures, and how their schedules and code differ.

import { h } from "../app/dom.js";
import { numberSetting, optionSetting, workloadHref } from "../app/route.js";
import { formatError, formatRatio, formatSeconds } from "../parts/format.js";
import { listing, stageLabels } from "../parts/listing.js";
import { conditionsOf, nameOf, rateFigure, trialBadges, trialLink } from "../parts/naming.js";
import { emptyState, figure, loaded, panel, segments, withValue } from "../parts/widgets.js";
import { comparisonView, workloadMenu } from "./compare.js";
import { gainOver, hasCode, withTrial } from "./trial.js";

/** @param {Page} page */
export function compareTrialsView(page) {
  return comparisonView(page, (all) => {
    const workloads = all.filter(({ default_trial }) => default_trial);
    if (workloads.length === 0) return emptyState("There are no trials yet");
    const suggested = usualPair(
      workloads.find((w) => w.best_trial !== w.default_trial) ?? workloads[0],
    );
    const a = numberSetting(page, "a") ?? suggested.a;
    const b = numberSetting(page, "b") ?? suggested.b;
    const [left, right] = [a, b].map((id) => page.store.trial(id).data);
    return [
      h(
        "div.controls",
        workloadMenu(workloads, left?.workload ?? 0, (workload) => page.set(usualPair(workload))),
        trialField("A", a, (id) => page.set({ a: id, b })),
        trialField("B", b, (id) => page.set({ a, b: id })),
        h("button.button", { onclick: () => page.set({ a: b, b: a }) }, "Swap"),
      ),
      h("div.halves", sidePanel(page, "A", a, right), sidePanel(page, "B", b, left)),
      left &&
        right && [
          panel(
            { title: "Schedule" },
            listing("schedule", right.schedule, left.schedule),
            changedChoices(left, right),
          ),
          codeDifferencePanel(page, left, right),
        ],
    ];
  });
}

/** @param {Workload} workload */
function usualPair({ default_trial, best_trial }) {
  return { a: Number(default_trial), b: Number(best_trial ?? default_trial) };
}

/**
 * @param {string} side
 * @param {number} id
 * @param {(id: string) => void} choose
 */
function trialField(side, id, choose) {
  return h(
    "label",
    `Trial ${side}`,
    h("input", { type: "number", min: 1, value: id, onchange: withValue(choose) }),
  );
}

/**
 * @param {Page} page
 * @param {string} side
 * @param {number} id
 * @param {Trial | undefined} other
 */
function sidePanel(page, side, id, other) {
  return h(
    "section.panel",
    { "aria-label": `Trial ${side}` },
    withTrial(page, id, (trial, workload) => [
      h("h2", `${side}: trial `, trialLink(id), trialBadges(trial, workload)),
      h("p.value", figure(trial.seconds, formatSeconds), " ", advantage(trial, other, workload)),
      h(
        "dl.facts",
        h("dt", "Workload"),
        h("dd", h("a", { href: workloadHref(workload.id) }, nameOf(workload))),
        h("dt", "On"),
        h("dd", conditionsOf(workload)),
        h("dt", "Rate"),
        h("dd", rateFigure(workload, trial.seconds)),
        h("dt", "Checked error"),
        h("dd", figure(trial.error, formatError)),
      ),
      trial.message && h("p.message", trial.message),
    ]),
  );
}

/**
 * Times can be compared only within a workload.
 * @param {Trial} trial
 * @param {Trial | undefined} other
 * @param {Workload} workload
 */
function advantage(trial, other, workload) {
  const gain =
    other?.workload === workload.id && gainOver(trial, other.id, other.seconds, workload);
  return gain && gain > 1 ? h("span.badge.good", `${formatRatio(gain)} as fast`) : null;
}

/**
 * @param {TrialDetail} left
 * @param {TrialDetail} right
 */
function changedChoices(left, right) {
  const names = Object.keys({ ...left.choices, ...right.choices }).filter(
    (name) => left.choices[name] !== right.choices[name],
  );
  /** @param {string} name */
  const change = (name) =>
    h("li", h("span.muted", name), ` ${left.choices[name] ?? "–"} → ${right.choices[name] ?? "–"}`);
  return (
    names.length > 0 && h("div", h("h3", "Choices that differ"), h("ul.answers", names.map(change)))
  );
}

/**
 * @param {Page} page
 * @param {TrialDetail} left
 * @param {TrialDetail} right
 */
function codeDifferencePanel(page, left, right) {
  const uncompiled = [left, right].find((trial) => !hasCode(trial));
  if (uncompiled)
    return panel({ title: "Code" }, emptyState(`Trial #${uncompiled.id} did not compile`));
  const stages = left.stages.filter((stage) => right.stages.includes(stage));
  const stage = optionSetting(page, "emit", stages);
  const [before, after] = [left, right].map(({ id }) => page.store.code(id, stage));
  return panel(
    { title: "Code", controls: segments(page, "emit", stageLabels(stages)) },
    h(
      "div.stage",
      { key: stage },
      loaded(
        before,
        (a) => loaded(after, (b) => listing(stage, b.text, a.text), "Compiling…"),
        "Compiling…",
      ),
    ),
  );
}
