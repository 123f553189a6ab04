// The small pieces that every view is made of.

import { h } from "../app/dom.js";
import { optionSetting } from "../app/route.js";
import { ApiError } from "../app/source.js";
import { formatRatio, formatShare } from "./format.js";

/** @typedef {"plain" | "accent" | "live" | "good" | "warning" | "bad"} Tone */

/** A ratio nearer to 1 than this is within the noise of timing. */
const CLEAR_GAIN = 0.025;

/**
 * @param {object} heading
 * @param {Content} heading.title
 * @param {Content} [heading.detail]
 * @param {Content} [heading.crumbs] Links to the views above this one.
 * @param {Content} [heading.actions]
 */
export function viewHeading({ title, detail, crumbs, actions }) {
  return h(
    "header.heading",
    h(
      "div",
      crumbs && h("nav.crumbs", { "aria-label": "Breadcrumbs" }, crumbs),
      h("h1", title),
      detail && h("p.muted", detail),
    ),
    actions && h("div.controls", actions),
  );
}

/**
 * @param {{ title: string, note?: Content, controls?: Content }} heading
 * @param {Content[]} content
 */
export function panel({ title, note, controls }, ...content) {
  return h(
    "section.panel",
    { key: title, "aria-label": title },
    h(
      "header",
      h("div", h("h2", title), note && h("small", note)),
      controls && h("div.controls", controls),
    ),
    content,
  );
}

/**
 * One of the headline figures at the top of a view.
 * @param {string} label
 * @param {Content} value
 * @param {Content} [note]
 */
export function stat(label, value, note) {
  return h("div.stat", h("dt", label), h("dd.value", value), h("dd", h("small", note)));
}

/**
 * @param {Tone} tone
 * @param {string} text
 * @param {string} [title]
 */
export const badge = (tone, text, title) => h(`span.badge.${tone}`, { title }, text);

/**
 * @param {Tone} tone
 * @param {Content} headline
 * @param {Content[]} detail
 */
export function notice(tone, headline, ...detail) {
  return h(`div.notice.${tone}`, { role: "alert" }, h("strong", headline), h("div", detail));
}

/**
 * @param {string} headline
 * @param {Content[]} advice
 */
export const emptyState = (headline, ...advice) => h("div.empty", h("strong", headline), advice);

/**
 * @param {string} href
 * @param {string} label
 */
export const linkButton = (href, label) => h("a.button", { href }, label);

/**
 * @param {string} href
 * @param {string} label
 */
export const primaryButton = (href, label) => h("a.button.primary", { href }, label);

export const unknown = () => h("span.unknown", { title: "Not known" }, "–");

/**
 * A value with its unit set apart, so that a column of them aligns.
 * @param {number | null | undefined} value
 * @param {(value: number) => string} format
 */
export function figure(value, format) {
  if (value === null || value === undefined) return unknown();
  const [digits, unit] = format(value).split(" ");
  return h("span.figure", digits, unit && [" ", h("span.unit", unit)]);
}

/** @param {number | null | undefined} ratio Above 1 is faster. */
export function speedup(ratio) {
  if (!ratio) return unknown();
  const tone = Math.abs(ratio - 1) < CLEAR_GAIN ? "plain" : ratio > 1 ? "good" : "warning";
  return h(`span.figure.${tone}`, formatRatio(ratio));
}

/** @param {number | null | undefined} share */
export function shareBar(share) {
  if (share === null || share === undefined) return unknown();
  return h(
    "span.share",
    h("progress", { value: share, "aria-hidden": true }),
    figure(share, formatShare),
  );
}

/**
 * Draws a resource's data, or else says why it cannot.
 * @template Data
 * @param {import("../app/store.js").Resource<Data>} resource
 * @param {(data: Data) => Content} draw
 * @param {string} [waiting]
 */
export function loaded({ data, error, retry }, draw, waiting = "Loading…") {
  if (data) return draw(data);
  if (!error) return h("div.empty.waiting", { "aria-busy": true }, waiting);
  if (error instanceof ApiError && error.kind === "omitted") {
    return emptyState(
      error.message,
      h("p", h("code", "strop serve"), " on its database shows everything."),
    );
  }
  return h(
    "div.empty",
    { role: "alert" },
    h("strong", "This could not be loaded"),
    h("p.message", error.message),
    h("button.button", { onclick: retry }, "Try again"),
  );
}

/**
 * Buttons that choose one value of a setting.
 * @param {Page} page
 * @param {string} name
 * @param {Record<string, string>} labels By value. The first is the default.
 */
export function segments(page, name, labels) {
  const chosen = optionSetting(page, name, Object.keys(labels));
  return h(
    "div.segments",
    { role: "group" },
    Object.entries(labels).map(([value, label]) =>
      h(
        "button",
        { "aria-pressed": value === chosen, onclick: () => page.set({ [name]: value }) },
        label,
      ),
    ),
  );
}

/**
 * @param {string} label
 * @param {[value: string | number, text: string][]} options
 * @param {string | number} value
 * @param {(value: string) => void} choose
 */
export function menu(label, options, value, choose) {
  return h(
    "select",
    { "aria-label": label, value, onchange: withValue(choose) },
    options.map(([key, text]) => h("option", { key, value: key }, text)),
  );
}

/**
 * A handler that passes on what is in the field.
 * @param {(value: string) => void} use
 * @returns {(event: Event) => void}
 */
export function withValue(use) {
  return (event) => use(/** @type {HTMLInputElement} */ (event.target).value);
}
