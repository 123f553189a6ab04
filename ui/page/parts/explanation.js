// Why a trial takes the time that it does: what `strop explain` says.

import { h } from "../app/dom.js";
import { formatBytes, formatCount, formatNumber, formatShare } from "./format.js";
import { highlight } from "./highlight.js";
import { table } from "./table.js";
import { figure, shareBar } from "./widgets.js";

/** @param {Explanation} explanation */
export function explained(explanation) {
  const { tiles, launches } = explanation;
  return [
    h("p", verdictOf(explanation)),
    h(
      "div.columns",
      costBars(explanation),
      tiles.length > 0 &&
        h("div", h("h3", "Data that one iteration of each loop touches"), tileTable(tiles)),
      launches.length > 0 && h("div", h("h3", "Launches"), launchTable(launches)),
      stepChanges(explanation),
    ),
  ];
}

/** @param {Explanation} explanation */
function verdictOf({ bound, roofline_share, spills }) {
  return [
    bound && ["By the model, it is bound by ", h("strong", bound), ". "],
    roofline_share && [
      "It reaches ",
      h("strong", formatShare(roofline_share)),
      " of the machine's limit. ",
    ],
    spills && spillSentence(spills),
  ];
}

/** @param {NonNullable<Explanation["spills"]>} spills */
function spillSentence({ bytes, inner_instructions: inner }) {
  if (bytes === 0) return "No register is spilled.";
  if (inner === 0) return "Its innermost loops spill no register.";
  const where = inner ? `, with ${formatCount(inner, "instruction")} in its innermost loops` : "";
  return `It spills ${formatBytes(bytes)} of registers${where}.`;
}

/** @param {Explanation} explanation */
function costBars({ costs }) {
  return (
    costs.length > 0 &&
    h(
      "div",
      h("h3", "Time that each part would take alone"),
      h(
        "dl.facts.costs",
        costs.map(({ resource, share }) => [h("dt", resource), h("dd", shareBar(share))]),
      ),
    )
  );
}

/** @param {Explanation} explanation */
function stepChanges({ added_steps: added, removed_steps: removed }) {
  /** @type {(tag: string, sign: string) => (step: string) => import("../app/dom.js").Markup} */
  const stepLine = (tag, sign) => (step) =>
    h(`${tag}.line`, h("span.sign", sign), h("span.text", highlight(step, "schedule")));
  return (
    added.length + removed.length > 0 &&
    h(
      "div",
      h("h3", "Changes from the default schedule"),
      h(
        "div.code.steps",
        { tabindex: 0 },
        removed.map(stepLine("del", "−")),
        added.map(stepLine("ins", "+")),
      ),
    )
  );
}

/** @param {Explanation["tiles"]} tiles */
function tileTable(tiles) {
  return table(
    "Tiles",
    [
      { label: "Loop", cell: (tile) => h("code", tile.loop) },
      { label: "Trips", style: "number", cell: (tile) => formatNumber(tile.trips) },
      { label: "Data", style: "number.size", cell: (tile) => figure(tile.bytes, formatBytes) },
      { label: "Fits in", cell: (tile) => tile.level },
      {
        label: "Fills",
        style: "number",
        cell: (tile) => shareBar(tile.level_bytes ? tile.bytes / tile.level_bytes : null),
      },
    ],
    tiles,
  );
}

/** @param {Explanation["launches"]} launches */
function launchTable(launches) {
  return table(
    "Launches",
    [
      { label: "Launch", cell: (launch) => h("code", launch.name) },
      { label: "Blocks", style: "number", cell: (launch) => formatNumber(launch.blocks) },
      { label: "Threads", style: "number", cell: (launch) => formatNumber(launch.threads) },
      {
        label: "Shared",
        style: "number.size",
        cell: (launch) => figure(launch.shared_bytes, formatBytes),
      },
    ],
    launches,
  );
}
