// Code on the page: listings, differences and commands.

import { h, patch } from "../app/dom.js";
import { difference } from "./difference.js";
import { highlight } from "./highlight.js";

/** Longer listings are not coloured, as that would stall the page. */
const MOST_COLOURED_LINES = 6000;
const COPIED_MILLISECONDS = 1500;

/** @type {Record<string, string>} */
const STAGE_NAMES = {
  loops: "Loop nest",
  asm: "Assembly",
  llvm: "LLVM IR",
  cuda: "CUDA",
  ptx: "PTX",
  opencl: "OpenCL",
};

/** @typedef {{ stage: string, text: string, before?: string }} Listing */

/** Thousands of tokens are costly to draw, so it draws only when its text changes. */
export class ListingElement extends HTMLElement {
  /** @type {Listing | undefined} */
  #shown;

  /** @param {Listing} value */
  set listing(value) {
    const { stage, text, before } = value;
    if (stage === this.#shown?.stage && text === this.#shown.text && before === this.#shown.before)
      return;
    this.#shown = value;
    this.replaceChildren();
    patch(
      this,
      before === undefined ? numberedLines(text, stage) : difference(before, text, stage),
    );
  }
}

/**
 * @param {string} text
 * @param {string} stage
 */
function numberedLines(text, stage) {
  const code = text.trimEnd();
  const lines = code.split("\n");
  return h(
    "div.lines",
    h("pre.gutter", { "aria-hidden": true }, lines.map((_, index) => index + 1).join("\n")),
    h("pre.text", lines.length > MOST_COLOURED_LINES ? code : highlight(code, stage)),
  );
}

/**
 * @param {string} stage A stage of compilation, `source` or `schedule`.
 * @param {string} text
 * @param {string} [before] If given, only the differences from it are shown.
 */
export function listing(stage, text, before) {
  const label = STAGE_NAMES[stage] ?? stage;
  return h("strop-listing.code", {
    listing: { stage, text, before },
    tabindex: 0,
    role: "group",
    "aria-label": label,
  });
}

/** @param {string[]} stages */
export function stageLabels(stages) {
  return Object.fromEntries(stages.map((stage) => [stage, STAGE_NAMES[stage] ?? stage]));
}

/** @param {string} text */
export function command(text) {
  // A line may break between words, but not after the dashes of a flag.
  const words = text.split(" ").map((word, index) => [index > 0 && " ", h("span", word)]);
  return h("div.command", h("code", words), copyButton(text));
}

/**
 * A browser lends its clipboard only to a secure address, such as this machine's.
 * @param {string} text
 */
export function copyButton(text) {
  /** @param {MouseEvent} event */
  const onclick = async (event) => {
    const button = /** @type {HTMLElement} */ (event.currentTarget);
    button.textContent = await navigator.clipboard.writeText(text).then(
      () => "Copied",
      () => "Not allowed",
    );
    setTimeout(() => (button.textContent = "Copy"), COPIED_MILLISECONDS);
  };
  return navigator.clipboard && h("button.button", { onclick, "aria-live": "polite" }, "Copy");
}

/** @param {Page} page */
export function databaseFlag({ status: { database } }) {
  const isPlain = /^[\w./:=,+-]+$/.test(database);
  return `--db ${isPlain ? database : `'${database.replaceAll("'", "'\\''")}'`}`;
}
