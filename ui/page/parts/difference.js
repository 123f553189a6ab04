// Two texts side by side, with what they share folded away.

import { h } from "../app/dom.js";
import { formatCount } from "./format.js";
import { highlight } from "./highlight.js";
import { emptyState } from "./widgets.js";

const CONTEXT_LINES = 8;

/** More would stall the page. */
const MOST_COMPARED_LINES = 4000;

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
    whole
      .trimEnd()
      .split("\n")
      .map((text, index) => ({ number: index + 1, text })),
  );
  const pairs = pairLines(left.slice(0, MOST_COMPARED_LINES), right.slice(0, MOST_COMPARED_LINES));
  const isCut = Math.max(left.length, right.length) > MOST_COMPARED_LINES;
  return h(
    "div.difference",
    foldedPairs(pairs, stage),
    isCut &&
      h("div.fold", `Only the first ${formatCount(MOST_COMPARED_LINES, "line")} are compared`),
  );
}

/**
 * The lines that both sides have, in order and in pairs.
 * @param {Line[]} left
 * @param {Line[]} right
 */
function commonLines(left, right) {
  // Matching takes quadratic time, so it is spared the lines that only one side has.
  const [a, b] = [
    [left, right],
    [right, left],
  ].map(([own, other]) => {
    const texts = new Set(other.map(({ text }) => text));
    return own.filter(({ text }) => texts.has(text));
  });
  let [nextA, nextB] = [0, 0];
  const changes = Diff.diffArrays(
    a.map(({ text }) => text),
    b.map(({ text }) => text),
  );
  return changes.flatMap(({ added, removed, value }) => {
    if (removed) nextA += value.length;
    else if (added) nextB += value.length;
    else return value.map(() => [a[nextA++], b[nextB++]]);
    return [];
  });
}

/**
 * Between common lines, those that were removed lie beside those that replace them.
 * @param {Line[]} left
 * @param {Line[]} right
 */
function pairLines(left, right) {
  /** @type {LinePair[]} */
  const pairs = [];
  let [nextLeft, nextRight] = [0, 0];
  for (const [a, b] of [...commonLines(left, right), [undefined, undefined]]) {
    while (left[nextLeft] !== a || right[nextRight] !== b) {
      pairs.push({
        left: left[nextLeft] === a ? undefined : left[nextLeft++],
        right: right[nextRight] === b ? undefined : right[nextRight++],
        isSame: false,
      });
    }
    if (a) pairs.push({ left: left[nextLeft++], right: right[nextRight++], isSame: true });
  }
  return pairs;
}

/**
 * @param {LinePair[]} pairs
 * @param {string} stage
 */
function foldedPairs(pairs, stage) {
  const isShown = pairs.map((_, index) =>
    pairs
      .slice(Math.max(index - CONTEXT_LINES, 0), index + CONTEXT_LINES + 1)
      .some(({ isSame }) => !isSame),
  );
  return pairs.map(({ left, right, isSame }, index) => {
    if (isShown[index]) {
      return [
        lineCell(isSame ? "div.same" : "del", left, stage),
        lineCell(isSame ? "div.same.twin" : "ins", right, stage),
      ];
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
  return h(
    `${tag}.line`,
    h("span.gutter", line.number),
    h("span.text", highlight(line.text, stage)),
  );
}
