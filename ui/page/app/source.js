// Where answers come from: the server, or the data inside a report.

/** @typedef {(path: string) => Promise<unknown>} Source */

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {"refused" | "unreachable" | "omitted"} kind
   */
  constructor(message, kind) {
    super(message);
    this.kind = kind;
  }
}

/**
 * Fetches a path under `api/`, and throws the server's own words if it refuses.
 * @param {string} path
 */
export async function fetchApi(path) {
  const response = await fetch(`api/${path}`).catch(() => {
    throw new ApiError("The server does not answer.", "unreachable");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new ApiError(refusal.error ?? `The server answered ${response.status}.`, "refused");
}

/** @type {Source} */
export async function askServer(path) {
  return (await fetchApi(path)).json();
}

/**
 * A report holds one answer for each list, which is filtered, sorted and paged here.
 * @param {Record<string, any>} answers By route.
 * @returns {Source}
 */
export function reportSource(answers) {
  return async (path) => {
    const [route, search] = path.split("?");
    const query = new URLSearchParams(search);
    const identity = ["workload", "emit"].find((name) => query.has(name));
    const answer = answers[`/api/${route}${identity ? `?${identity}=${query.get(identity)}` : ""}`];
    if (!answer) throw new ApiError("This is not in the report.", "omitted");
    if (typeof answer.error === "string") throw new ApiError(answer.error, "refused");
    if (!answer.items) return answer;

    const items = route === "trials" ? selectTrials(answer.items, query) : answer.items;
    const offset = Number(query.get("offset"));
    const limit = Number(query.get("limit") ?? Infinity);
    return { items: items.slice(offset, offset + limit), total: items.length };
  };
}

/**
 * @param {Trial[]} trials
 * @param {URLSearchParams} query
 */
function selectTrials(trials, query) {
  const status = query.get("status");
  const key = query.get("sort") === "seconds" ? "seconds" : "id";
  const sign = query.get("order") === "desc" ? -1 : 1;
  return trials
    .filter((trial) => trial[key] !== null)
    .filter((trial) =>
      status === "failed" ? trial.status !== "ok" : !status || trial.status === status,
    )
    .sort((a, b) => sign * (Number(a[key]) - Number(b[key])));
}
