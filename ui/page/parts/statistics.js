// Summaries of lists of numbers.

/** @param {number[]} values */
export const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);

/** @param {number[]} values */
export const geometricMean = (values) => Math.exp(sumOf(values.map(Math.log)) / values.length);

/** @param {number[]} values */
export function medianOf(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
