// One kernel across its shapes and devices.

import { h } from "../app/dom.js";
import { optionSetting } from "../app/route.js";
import { ratesChart } from "../charts/workloads.js";
import { formatCount } from "../parts/format.js";
import { menu, panel } from "../parts/widgets.js";
import { workloadTable, workloadsOnPage } from "../parts/workload_table.js";
import { comparisonView } from "./compare.js";

/** @param {Page} page */
export function compareKernelView(page) {
  return comparisonView(page, (all) => {
    /** @param {string} kernel */
    const workloadsOf = (kernel) => all.filter((workload) => workload.kernel === kernel);
    const kernels = [...new Set(all.map(({ kernel }) => kernel))].sort(
      (a, b) => workloadsOf(b).length - workloadsOf(a).length,
    );
    const chosen = optionSetting(page, "name", kernels);
    /** @type {[string, string][]} */
    const options = kernels.map((kernel) => [
      kernel,
      `${kernel} (${formatCount(workloadsOf(kernel).length, "workload")})`,
    ]);
    const workloads = workloadsOf(chosen);
    return [
      h(
        "div.controls",
        menu("Kernel", options, chosen, (name) => page.set({ name, page: null })),
      ),
      panel(
        { title: "Rates", note: "Further right is faster" },
        ratesChart(workloadsOnPage(page, workloads)),
      ),
      panel({ title: "Workloads" }, workloadTable(page, workloads)),
    ];
  });
}
