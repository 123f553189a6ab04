// What the three comparisons share.

import { h } from "../app/dom.js";
import { currentRoute } from "../app/route.js";
import { conditionsOf, nameOf } from "../parts/naming.js";
import { menu, viewHeading } from "../parts/widgets.js";
import { hasSeveralDevices } from "../parts/workload_table.js";
import { withWorkloads } from "./overview.js";

const COMPARISONS = {
  "/compare/trials": "Two trials",
  "/compare/kernel": "Shapes and devices",
  "/compare/runs": "Runs",
};

/**
 * @param {Page} page
 * @param {(workloads: Workload[]) => Content} draw
 */
export function comparisonView(page, draw) {
  const tabs = h(
    "nav.segments",
    { "aria-label": "Comparisons" },
    Object.entries(COMPARISONS).map(([path, label]) =>
      h("a", { href: `#${path}`, "aria-current": path === currentRoute().path }, label),
    ),
  );
  return {
    title: "Compare",
    content: [viewHeading({ title: "Compare", actions: tabs }), withWorkloads(page, draw)],
  };
}

/**
 * @param {Workload[]} workloads
 * @param {number} chosen
 * @param {(workload: Workload) => void} choose
 */
export function workloadMenu(workloads, chosen, choose) {
  const namesDevices = hasSeveralDevices(workloads);
  /** @type {[number, string][]} */
  const options = workloads.map((w) => [
    w.id,
    [nameOf(w), conditionsOf(w), ...(namesDevices ? [w.device] : [])].join(" · "),
  ]);
  return menu("Workload", options, chosen, (id) =>
    choose(workloads[options.findIndex(([key]) => key === Number(id))]),
  );
}
