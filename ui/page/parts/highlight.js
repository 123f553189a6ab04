// Syntax colours. Prism finds the tokens, which become elements without passing through HTML.

import { h } from "../app/dom.js";

const NUMBER = /\b(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?)\b/i;
const SCALAR_TYPE = /\b(?:bool|byte|half|double|b?float\d*|u?int\d*|u?fixed\d+_\d+)\b/;

/** @param {RegExp} keyword */
function cWith(keyword) {
  return { ...Prism.languages.c, builtin: keyword };
}

/** @type {Record<string, import("prismjs").Grammar>} By stage of compilation. */
const GRAMMARS = {
  source: {
    comment: /#.*/,
    keyword: /\b(?:def|where|in|exists)\b|(?:[+*]|\bmin|\bmax)=!?/,
    builtin: SCALAR_TYPE,
    number: NUMBER,
  },
  schedule: {
    comment: /#.*|^schedule \d+$/m,
    keyword: { pattern: /(^\S+: )\w+/m, lookbehind: true },
    builtin: /^\S+:/m,
    particle: /\b(?:by|into|parts|unit|at|to|ahead|pad|buffers|transposed)(?= |$)/m,
    number: NUMBER,
  },
  loops: {
    keyword: [
      /\b(?:for|parallel|vector|unrolled|while|in|if|else)(?=[ <:])/,
      /\b(?:let|local|prefetch|transpose|launch)(?=[ <])/,
    ],
    builtin: SCALAR_TYPE,
    number: NUMBER,
  },
  asm: {
    comment: /(?:# |\/\/).*/,
    function: /^[\w.$]+:/m,
    particle: /^[ \t]*\.\w+.*/m,
    keyword: /^[ \t]+[a-z][\w.]*/m,
    builtin: /%[\w.]+/,
    number: NUMBER,
  },
  llvm: Prism.languages.llvm,
  cuda: cWith(/\b(?:__\w+|threadIdx|blockIdx)\b/),
  opencl: cWith(/\b(?:__\w+|kernel|global|local|barrier|get_\w+_id)\b/),
};

/**
 * @param {string} text
 * @param {string} stage
 */
export function highlight(text, stage) {
  return tokenMarkup(Prism.tokenize(text, GRAMMARS[stage === "ptx" ? "asm" : stage] ?? {}));
}

/**
 * @param {import("prismjs").TokenStream} token
 * @returns {Content}
 */
function tokenMarkup(token) {
  if (typeof token === "string") return token;
  if (Array.isArray(token)) return token.map(tokenMarkup);
  return h(`span.${token.type}`, tokenMarkup(token.content));
}
