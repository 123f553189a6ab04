// How workloads, runs and trials are named and marked, the same in every view.

import { h } from "../app/dom.js";
import { trialHref } from "../app/route.js";
import { formatBandwidth, formatCount, formatFlops, formatStatus } from "./format.js";
import { badge, figure, unknown } from "./widgets.js";

/** @type {Record<Verdict, [import("./widgets.js").Tone, string]>} The most promising first. */
export const VERDICTS = {
  improving: ["accent", "Still improving"],
  unknown: ["plain", "Too early"],
  flat: ["plain", "Levelled off"],
  converged: ["good", "Converged"],
  at_limit: ["good", "At the limit"],
};

/** @type {Record<string, string>} */
export const ENDINGS = {
  time: "Spent its time",
  trials: "Spent its trials",
  converged: "Converged",
  limit: "Reached the machine's limit",
  exhausted: "Tried every schedule",
  failed: "No candidate worked",
};

export const STALE_ADVICE =
  "Another compiler made and timed it. The next strop tune checks and times it again.";

/** @param {Subject} subject */
export const sizesOf = (subject) => subject.sizes_text.replaceAll(",", " ");

/** @param {Subject} subject */
export const nameOf = (subject) => `${subject.kernel} ${sizesOf(subject)}`.trim();

/** @param {Subject} subject */
export function targetOf({ target, threads }) {
  return target.startsWith("cpu") ? `${target} · ${formatCount(threads, "thread")}` : target;
}

/**
 * What sets a workload apart from others of its kernel, sizes and device.
 * @param {Workload} workload
 */
export function conditionsOf(workload) {
  const { cache, constants } = workload;
  return [
    targetOf(workload),
    cache === "cold" && "cold cache",
    constants.length > 0 && `constant ${constants.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Subject} subject */
export function styledName(subject) {
  return [h("strong", subject.kernel), " ", h("span.sizes", sizesOf(subject))];
}

/**
 * A time as arithmetic or as bandwidth, whichever says more about the workload.
 * @param {Workload} workload
 * @param {number | null} seconds
 */
export function rateFigure({ bound, operations, bytes }, seconds) {
  const [work, format] = bound === "compute" ? [operations, formatFlops] : [bytes, formatBandwidth];
  return figure(work && seconds ? work / seconds : null, format);
}

/**
 * The machine's limit as a time. The share was measured beside the best, so it is free of the drift
 * in the machine's speed since its limits were.
 * @param {Workload} workload
 */
export function limitSeconds({ limit, seconds }) {
  return limit?.share && seconds ? limit.share * seconds : limit?.seconds;
}

/**
 * Of a run, or of a workload's latest.
 * @typedef {{ state: RunState | null, end: string | null }} Outcome
 */

/** @type {Record<ReturnType<typeof stateOf>, [import("./widgets.js").Tone, string, string?]>} */
const STATES = {
  running: ["live", "Running"],
  paused: ["plain", "Paused", "It waits for its plan's next turn"],
  finished: ["good", "Finished"],
  interrupted: ["warning", "Interrupted", "The same command goes on with what is left"],
  lost: ["warning", "Lost", "Its tuner was killed, or has long been silent"],
  failed: ["bad", "Failed", "No candidate worked"],
  unstarted: ["plain", "Not started"],
};

/** @param {Outcome} outcome */
export const stateOf = ({ state, end }) => (end === "failed" ? "failed" : (state ?? "unstarted"));

/** @param {Outcome} outcome */
export const hasFinished = (outcome) => stateOf(outcome) === "finished";

/** @param {Outcome} outcome */
export const runBadge = (outcome) => badge(...STATES[stateOf(outcome)]);

/** @param {number | null} id */
export const trialLink = (id) =>
  id ? h("a.figure", { href: trialHref(id) }, `#${id}`) : unknown();

/**
 * @param {Trial} trial
 * @param {Workload} workload
 */
export function trialBadges({ id, status, incumbent }, workload) {
  const isBest = id === workload.best_trial;
  return [
    status !== "ok" && badge("bad", formatStatus(status)),
    isBest && badge("good", "Best"),
    id === workload.default_trial
      ? badge("plain", "Default")
      : incumbent && !isBest && badge("plain", "Once best"),
  ];
}
