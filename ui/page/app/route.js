// A view and all of its settings are in the URL's fragment: `#/workloads/3?status=failed`.

/**
 * Empty ones are left out of a URL.
 * @typedef {Record<string, string | number | null | undefined>} Settings
 */

/**
 * What a view draws from.
 * @typedef {object} Page
 * @property {import("./store.js").Store} store
 * @property {Status} status
 * @property {boolean} isReport
 * @property {URLSearchParams} params
 * @property {(changes: Settings) => void} set Changes `params`, and adds nothing to the history.
 */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {Content} content
 */

export function currentRoute() {
  const [path, ...search] = location.hash.slice(1).split("?");
  return { path: path || "/", params: new URLSearchParams(search.join("?")) };
}

/** @param {Settings} settings */
export function toQuery(settings) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(settings)) if (value) query.set(name, String(value));
  return query;
}

/**
 * @param {string} path
 * @param {Settings} [settings]
 */
export function hrefOf(path, settings = {}) {
  const query = toQuery(settings).toString().replaceAll("%2C", ",");
  return `#${path}${query && "?"}${query}`;
}

/** @param {Settings} changes */
export function changeSettings(changes) {
  const { path, params } = currentRoute();
  history.replaceState(
    history.state,
    "",
    hrefOf(path, { ...Object.fromEntries(params), ...changes }),
  );
}

/** @param {number} id */
export const workloadHref = (id) => hrefOf(`/workloads/${id}`);

/** @param {number} id */
export const trialHref = (id) => hrefOf(`/trials/${id}`);

/**
 * @param {number} a
 * @param {number} b
 */
export const comparisonHref = (a, b) => hrefOf("/compare/trials", { a, b });

/**
 * A setting that counts from 1, if it is there and sound.
 * @param {Page} page
 * @param {string} name
 */
export function numberSetting(page, name) {
  const value = Number(page.params.get(name));
  return Number.isSafeInteger(value) && value > 0 ? value : undefined;
}

/**
 * A setting that is one of `options`, or else the first of them.
 * @param {Page} page
 * @param {string} name
 * @param {string[]} options
 */
export function optionSetting(page, name, options) {
  return options.find((option) => option === page.params.get(name)) ?? options[0];
}
