// Two texts side by side, with what they share folded away.

import { h } from "../app/dom.js";
import { formatCount } from "./format.js";
import { highlight } from "./highlight.js";
import { emptyState } from "./widgets.js";

const CONTEXT_LINES = 8;

/** Matching lines takes quadratic time, so only this many after the first change are matched. */
const MOST_MATCHED_LINES = 1200;

/** @typedef {{ number: number, text: string }} Line */
/** @typedef {{ left?: Line, right?: Line, isSame: boolean }} LinePair */

/**
 * @param {string} before
 * @param {string} after
 * @param {string} stage
 */
export function difference(before, after, stage) {
  if (before === after) return emptyState("They are the same");
  const [left, right] = [before, after].map((whole) =>
    whole.trimEnd().split("\n").map((text, index) => ({ number: index + 1, text })));
  const firstChange = left.findIndex((line, index) => line.text !== right[index]?.text);
  const end = (firstChange < 0 ? left.length : firstChange) + MOST_MATCHED_LINES;
  const pairs = pairLines(left.slice(0, end), right.slice(0, end));
  const isCut = Math.max(left.length, right.length) > end;
  return h("div.difference", foldedPairs(pairs, stage),
    isCut && h("div.fold", `Compared up to line ${end} of ${left.length} and ${right.length}`));
}

/**
 * A run of removed lines lies beside the lines that replace it.
 * @param {Line[]} left
 * @param {Line[]} right
 */
function pairLines(left, right) {
  /** @type {LinePair[]} */
  const pairs = [];
  const changes = Diff.diffArrays(left.map(({ text }) => text), right.map(({ text }) => text));
  let [nextLeft, nextRight, firstUnpaired] = [0, 0, 0];
  for (const { added, removed, value } of changes) {
    for (let line = 0; line < value.length; line++) {
      if (removed) pairs.push({ left: left[nextLeft++], isSame: false });
      else if (added) (pairs[firstUnpaired++] ??= { isSame: false }).right = right[nextRight++];
      else firstUnpaired = pairs.push({ left: left[nextLeft++], right: right[nextRight++], isSame: true });
    }
  }
  return pairs;
}

/**
 * @param {LinePair[]} pairs
 * @param {string} stage
 */
function foldedPairs(pairs, stage) {
  const isShown = pairs.map((_, index) =>
    pairs.slice(Math.max(index - CONTEXT_LINES, 0), index + CONTEXT_LINES + 1).some(({ isSame }) => !isSame));
  return pairs.map(({ left, right, isSame }, index) => {
    if (isShown[index]) {
      return [lineCell(isSame ? "div.same" : "del", left, stage),
        lineCell(isSame ? "div.same.twin" : "ins", right, stage)];
    }
    if (isShown[index - 1] === false) return null;
    const next = isShown.indexOf(true, index);
    return h("div.fold", formatCount((next < 0 ? pairs.length : next) - index, "equal line"));
  });
}

/**
 * @param {string} tag
 * @param {Line | undefined} line
 * @param {string} stage
 */
function lineCell(tag, line, stage) {
  if (!line) return h("div.gap");
  return h(`${tag}.line`, h("span.gutter", line.number), h("span.text", highlight(line.text, stage)));
}
