// Chart.js as an element, in the page's colours.

import { h } from "../app/dom.js";
import { themed } from "../app/theme.js";

/**
 * A point. One with a `tip` shows it under the pointer, and a click follows its `href`.
 * @typedef {{ x: number, y: number, tip?: string[], href?: string, caption?: string }} Mark
 */
/** @typedef {import("chart.js").ChartDataset<"scatter", Mark[]>} Series */
/** @typedef {import("chart.js").ChartConfiguration<"scatter", Mark[]>} ChartConfig */
/** @typedef {NonNullable<import("chart.js").ChartOptions<"scatter">["scales"]>} Axes */

const REACH_PIXELS = 16;
const ROW_PIXELS = 54;

export class ChartElement extends HTMLElement {
  /** @type {import("chart.js").Chart<"scatter", Mark[]> | undefined} */
  #chart;
  /** @type {ChartConfig | undefined} */
  #config;
  #fingerprint = "";

  /** @param {ChartConfig} config */
  set config(config) {
    // Most redraws change nothing in a chart, and one of thousands of points is costly to update.
    const fingerprint = JSON.stringify(config);
    if (fingerprint === this.#fingerprint) return;
    this.#fingerprint = fingerprint;
    this.#config = config;
    if (this.isConnected) this.connectedCallback();
  }

  /** @param {number} count Of the rows that its height must fit, if it is made of rows. */
  set rows(count) {
    this.style.height = `${(count + 1) * ROW_PIXELS}px`;
  }

  connectedCallback() {
    if (!this.#config) return;
    if (this.#chart) {
      Object.assign(this.#chart, {
        data: this.#config.data,
        options: this.#config.options,
      }).update();
    } else {
      Chart.defaults.font.family = themed("sans");
      this.#chart = new Chart(this.appendChild(document.createElement("canvas")), this.#config);
    }
  }

  disconnectedCallback() {
    this.#chart?.destroy();
    this.#chart = undefined;
    this.replaceChildren();
  }
}

/**
 * Draws the first series on top, and those with a label in a legend.
 * @param {string} description For those who cannot see it.
 * @param {Axes} scales
 * @param {Series[]} datasets
 * @param {number} [rows]
 */
export function chart(description, scales, datasets, rows) {
  /** @type {ChartConfig} */
  const config = {
    type: "scatter",
    data: { datasets },
    plugins: [{ id: "captions", afterDatasetsDraw: drawCaptions }],
    options: {
      scales,
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { top: 6, right: 8 } },
      interaction: { mode: "nearest", intersect: true },
      plugins: { legend: { display: false }, tooltip: tooltipOptions() },
      onHover: (_, hits, { canvas, data }) => {
        canvas.style.cursor = hrefAt(data, hits) ? "pointer" : "";
      },
      onClick: (_, hits, { data }) => {
        const href = hrefAt(data, hits);
        if (href) setTimeout(() => location.assign(href)); // Chart.js is not done with the event.
      },
    },
  };
  return h(
    "figure",
    h("strop-chart", { rows, config, role: "img", "aria-label": description }),
    h(
      "figcaption",
      datasets.filter(({ label, data }) => label && data.length > 0).map(legendEntry),
    ),
  );
}

/** @param {Series} series */
function legendEntry({ label, showLine, borderDash, pointStyle, borderColor }) {
  const dot = pointStyle === "crossRot" ? "M5 2l6 6m0-6l-6 6" : "M6.2 5a1.8 1.8 0 1 0 0-.01z";
  return h(
    "span",
    h(
      "svg",
      { width: 16, height: 10, "aria-hidden": true },
      h("path", {
        d: showLine ? "M0 5h16" : dot,
        stroke: borderColor,
        "stroke-width": showLine || pointStyle ? 2 : 3.6,
        "stroke-dasharray": borderDash?.toString(),
      }),
    ),
    label,
  );
}

/**
 * @param {import("chart.js").ChartData} data
 * @param {import("chart.js").ActiveElement[]} hits
 */
function hrefAt({ datasets }, [hit]) {
  return hit && /** @type {Mark} */ (datasets[hit.datasetIndex].data[hit.index]).href;
}

function tooltipOptions() {
  /** @param {{ raw: unknown }} item */
  const tipOf = ({ raw }) => /** @type {Mark} */ (raw).tip;
  return {
    backgroundColor: themed("text"),
    titleColor: themed("panel"),
    bodyColor: themed("panel"),
    displayColors: false,
    padding: 10,
    /** @type {(item: { raw: unknown }, index: number, items: { raw: unknown }[]) => boolean} */
    filter: (_, index, items) => index === items.findIndex(tipOf),
    callbacks: {
      /** @param {{ raw: unknown }[]} items */
      title: ([item]) => (item && tipOf(item)?.[0]) ?? "",
      /** @param {{ raw: unknown }} item */
      label: (item) => tipOf(item)?.slice(1) ?? [],
    },
  };
}

/**
 * Writes each caption beside its point, on whichever side is free.
 * @param {import("chart.js").Chart} drawn
 */
function drawCaptions(drawn) {
  const { ctx, chartArea } = drawn;
  const [gap, height] = [9, 13];
  const points = drawn.data.datasets.flatMap(({ data }, series) =>
    data.flatMap((mark, index) => {
      const { caption } = /** @type {Mark} */ (mark);
      const { x, y } = drawn.getDatasetMeta(series).data[index];
      return caption ? [{ caption, x, y }] : [];
    }),
  );
  const taken = points.map(({ x, y }) => ({ left: x - 4, right: x + 4, y }));
  ctx.save();
  Object.assign(ctx, {
    font: `11px ${themed("sans")}`,
    fillStyle: themed("muted"),
    textBaseline: "middle",
  });
  for (const { caption, x, y } of points) {
    const { width } = ctx.measureText(caption);
    const place = [
      [x + gap, y],
      [x - gap - width, y],
      [x - width / 2, y + height + 1],
    ]
      .map(([left, middle]) => ({ left, right: left + width, y: middle }))
      .filter(({ left, right }) => left > chartArea.left && right < chartArea.right)
      .find((a) =>
        taken.every((b) => a.left > b.right || a.right < b.left || Math.abs(a.y - b.y) >= height),
      );
    if (!place) continue;
    taken.push(place);
    ctx.fillText(caption, place.left, place.y);
  }
  ctx.restore();
}

/**
 * @param {string} colour The name of one of the theme's.
 * @param {Mark[]} data
 * @param {Partial<Series>} [style]
 * @returns {Series}
 */
export function dots(colour, data, style) {
  const solid = themed(colour);
  return {
    data,
    borderColor: solid,
    backgroundColor: `${solid}99`,
    borderWidth: 0,
    clip: REACH_PIXELS,
    pointRadius: 3,
    pointHoverRadius: 5,
    pointHitRadius: REACH_PIXELS / 2,
    ...style,
  };
}

/**
 * A point that is not a number breaks the line.
 * @param {string} colour
 * @param {Mark[]} data
 * @param {Partial<Series>} [style]
 * @returns {Series}
 */
export function line(colour, data, style) {
  const solid = themed(colour);
  return {
    data,
    borderColor: solid,
    backgroundColor: solid,
    borderWidth: 2,
    showLine: true,
    pointRadius: 0,
    pointHoverRadius: 0,
    pointHitRadius: 0,
    ...style,
  };
}

/**
 * A thin dashed line to measure others against.
 * @param {string} colour
 * @param {string} label
 * @param {Mark[]} data
 */
export const guide = (colour, label, data) =>
  line(colour, data, { label, borderWidth: 1.25, borderDash: [5, 3] });

/**
 * Separate strokes, to be drawn as one line.
 * @param {Mark[][]} strokes
 */
export const disjoint = (strokes) => strokes.flatMap((stroke) => [...stroke, { x: NaN, y: NaN }]);

/**
 * Colours that tell several series apart.
 * @param {number} index
 */
export function seriesColour(index) {
  const colours = ["accent", "warning", "teal", "violet", "good", "bad"];
  return colours[index % colours.length];
}
