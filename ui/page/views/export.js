// Taking results away: a library, the trials, or a report.

import { h } from "../app/dom.js";
import { toQuery } from "../app/route.js";
import { formatCount, formatSeconds } from "../parts/format.js";
import { command, databaseFlag } from "../parts/listing.js";
import { conditionsOf, styledName } from "../parts/naming.js";
import { sumOf } from "../parts/statistics.js";
import { table } from "../parts/table.js";
import { figure, panel, speedup, viewHeading, withValue } from "../parts/widgets.js";
import { filterField, filterWorkloads, noMatch } from "../parts/workload_table.js";
import { withWorkloads } from "./overview.js";

const DEFAULT_NAME = "kernels";
const C_NAME = "[A-Za-z_][A-Za-z0-9_]*";

/**
 * @typedef {object} Picked
 * @property {Workload[]} chosen
 * @property {string | null} ids As the server takes them. There are none if all are chosen.
 */

/** @param {Page} page */
export function exportView(page) {
  const content = withWorkloads(page, (all) => {
    const ids = page.params.get("workloads")?.split(",");
    const chosen = all.filter(({ id }) => ids?.includes(String(id)) ?? true);
    const selection = { chosen, ids: idsOf(chosen, all) };
    return [
      viewHeading({
        title: "Take away",
        detail:
          page.isReport && "A report has no downloads. Run these commands where its database is.",
      }),
      h(
        "div.halves",
        selectionPanel(page, all, chosen),
        h(
          "div.stack",
          libraryPanel(page, selection),
          trialDataPanel(page, selection),
          reportPanel(page),
        ),
      ),
    ];
  });
  return { title: "Take away", content };
}

/**
 * @param {Workload[]} chosen
 * @param {Workload[]} all
 */
function idsOf(chosen, all) {
  return chosen.length === all.length ? null : chosen.map(({ id }) => id).join(",") || "none";
}

/**
 * @param {Page} page
 * @param {Workload[]} all
 * @param {Workload[]} chosen
 */
function selectionPanel(page, all, chosen) {
  const shown = filterWorkloads(page, all);
  /** @param {Workload[]} workloads */
  const choose = (workloads) => page.set({ workloads: idsOf(workloads, all) });
  /** @param {Workload} workload */
  const checkbox = (workload) =>
    h(
      "label",
      h("input", {
        type: "checkbox",
        checked: chosen.includes(workload),
        onchange: () =>
          choose(all.filter((other) => chosen.includes(other) !== (other === workload))),
      }),
      h("span", styledName(workload), h("small", conditionsOf(workload))),
    );
  return panel(
    {
      title: "Workloads",
      note: `${chosen.length} of ${all.length} chosen`,
      controls: filterField(page),
    },
    h(
      "div.controls",
      h(
        "button.button",
        { onclick: () => choose(shown) },
        shown.length < all.length ? "Choose these" : "Choose all",
      ),
      h("button.button", { onclick: () => choose([]) }, "Choose none"),
    ),
    shown.length === 0
      ? noMatch(page)
      : table(
          "Workloads",
          [
            { label: "Workload", style: "name", cell: checkbox },
            {
              label: "Best time",
              style: "number.time",
              cell: (w) => figure(w.seconds, formatSeconds),
            },
            { label: "vs default", style: "number", cell: (w) => speedup(w.speedup) },
          ],
          shown,
        ),
  );
}

/**
 * @param {Page} page
 * @param {Picked} selection
 */
function libraryPanel(page, { chosen, ids }) {
  const name = page.params.get("name") ?? DEFAULT_NAME;
  const isNameSound = new RegExp(`^${C_NAME}$`).test(name);
  const usable = chosen.filter(({ best_trial }) => best_trial);
  const obstacle = !isNameSound
    ? "A name has letters, digits and _, and starts with no digit."
    : usable.length === 0
      ? "Choose a workload that has a best trial."
      : null;
  const request = {
    path: `download/library.tar?${toQuery({ name, workloads: ids })}`,
    file: `${name}.tar`,
  };
  return panel(
    {
      title: "C library",
      note: "The best schedule of each chosen workload, behind one function for each kernel",
    },
    h(
      "label",
      "Name",
      h("input", {
        value: page.params.get("name") ?? "",
        placeholder: DEFAULT_NAME,
        pattern: C_NAME,
        spellcheck: false,
        oninput: withValue((value) => page.set({ name: value })),
      }),
    ),
    obstacle
      ? h("p.warning", obstacle)
      : [
          !page.isReport && h("strop-download.stack", { key: request.path, request }),
          command(
            `strop export ${databaseFlag(page)} --name ${name}${workloadFlags({ chosen, ids })}`,
          ),
        ],
  );
}

/**
 * @param {Page} page
 * @param {Picked} selection
 */
function trialDataPanel(page, { chosen, ids }) {
  const trials = formatCount(sumOf(chosen.map((workload) => workload.trials)), "trial");
  /** @param {string} format */
  const link = (format) =>
    h(
      "a.button",
      {
        href: `api/download/trials.${format}?${toQuery({ workloads: ids })}`,
        download: `trials.${format}`,
      },
      `Download ${format.toUpperCase()}`,
    );
  return panel(
    { title: "Trials", note: `${trials}, with their schedules and outcomes` },
    chosen.length > 0 && [
      !page.isReport && h("div.controls", link("csv"), link("json")),
      command(`strop log ${databaseFlag(page)} --json${workloadFlags({ chosen, ids })}`),
    ],
  );
}

/** @param {Page} page */
function reportPanel(page) {
  return panel(
    {
      title: "Report",
      note: "This dashboard, with every workload, as one file that needs no server",
    },
    !page.isReport &&
      h("strop-download.stack", { request: { path: "download/report.html", file: "report.html" } }),
    command(`strop report ${databaseFlag(page)} --out report.html`),
  );
}

/** @param {Picked} selection */
function workloadFlags({ chosen, ids }) {
  return ids ? chosen.map(({ id }) => ` --workload ${id}`).join("") : "";
}
