// Quantities as people read them, and as the terminal prints them: three digits and a unit.

export const GIGA = 1e9;

/** @param {number} value */
function threeDigits(value) {
  if (value >= 99.95) return value.toFixed(0);
  return value.toFixed(value >= 9.995 ? 1 : 2);
}

/**
 * The time of one call: `840 ns`, `12.3 µs`, `1.50 s`.
 * @param {number} seconds
 */
export function formatSeconds(seconds) {
  let value = seconds * GIGA;
  for (const unit of ["ns", "µs", "ms"]) {
    if (value < 999.5) return `${threeDigits(value)} ${unit}`;
    value /= 1000;
  }
  return `${threeDigits(value)} s`;
}

/**
 * A wait, to the second: `45s`, `2m05s`, `1h30m`.
 * @param {number} seconds
 */
export function formatDuration(seconds) {
  const whole = Math.round(seconds);
  /** @param {number} part */
  const twoDigits = (part) => String(Math.floor(part) % 60).padStart(2, "0");
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m${twoDigits(whole)}s`;
  return `${Math.floor(whole / 3600)}h${twoDigits(whole / 60)}m`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const value = bytes / 1024 ** power;
  return `${Number.isInteger(value) ? value : threeDigits(value)} ${units[power]}`;
}

/** @param {number} operationsPerSecond */
export const formatFlops = (operationsPerSecond) =>
  `${threeDigits(operationsPerSecond / GIGA)} GFLOP/s`;

/** @param {number} bytesPerSecond */
export const formatBandwidth = (bytesPerSecond) => `${threeDigits(bytesPerSecond / GIGA)} GB/s`;

/** @param {number} ratio */
export const formatRatio = (ratio) => `${threeDigits(ratio)}×`;

/** @param {number} share */
export const formatShare = (share) => `${(share * 100).toFixed(0)}%`;

/** @param {number} value */
export const formatNumber = (value) => value.toLocaleString("en");

/**
 * `1 trial`, `2,000 trials`.
 * @param {number} count
 * @param {string} noun
 */
export const formatCount = (count, noun) =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * In the reader's time zone.
 * @param {number} stamp
 */
export function formatDate(stamp) {
  return new Date(stamp * 1000).toLocaleString("en", {
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
}

/**
 * `compile_error` as `compile error`.
 * @param {string} status
 */
export const formatStatus = (status) => status.replaceAll("_", " ");

/**
 * A share that may be tiny: `0.042%`.
 * @param {number} share
 */
export const formatError = (share) => `${Number((share * 100).toPrecision(2))}%`;
