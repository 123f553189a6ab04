// Answers that views read as they draw. Reading one that is missing or stale fetches it, and the
// page is drawn again when it arrives. Until then a stale answer stays on show.

import { ApiError } from "./source.js";

/**
 * It has neither data nor an error while it first loads.
 * @template Data
 * @typedef {{ data?: Data, error?: Error, retry: () => void }} Resource
 */

/** @typedef {{ stale: boolean, loading: boolean, lasting: boolean, version?: number }} Freshness */
/** @typedef {Resource<any> & Freshness} Entry */

const KEPT_ANSWERS = 100;
const LARGEST_PAGE = 1000;

export class Store {
  /** @type {Map<string, Entry>} The least recently read is first. */
  #entries = new Map();
  /** @type {Map<string, Entry>} */
  #lastInSlot = new Map();
  #source;
  #onChange;

  /**
   * @param {import("./source.js").Source} source
   * @param {() => void} onChange
   */
  constructor(source, onChange) {
    this.#source = source;
    this.#onChange = onChange;
  }

  /** @returns {Resource<Workload[]>} */
  workloads() {
    return this.#read("workloads", { load: () => this.#allItems("workloads") });
  }

  /**
   * @param {number} [workload]
   * @returns {Resource<List<Run>>}
   */
  runs(workload) {
    return this.#read(workload ? `runs?workload=${workload}` : "runs");
  }

  /**
   * @param {number} id
   * @returns {Resource<WorkloadDetail>}
   */
  workload(id) {
    return this.#read(`workloads/${id}`);
  }

  /**
   * @param {number} workload
   * @returns {Resource<TrialHistory>}
   */
  history(workload) {
    return this.#read(`workloads/${workload}/history`);
  }

  /**
   * @param {number} workload
   * @returns {Resource<Choices>}
   */
  choices(workload) {
    return this.#read(`workloads/${workload}/choices`);
  }

  /**
   * @param {number} workload
   * @returns {Resource<List<Failure>>}
   */
  failures(workload) {
    return this.#read(`workloads/${workload}/failures`);
  }

  /**
   * @param {number} workload
   * @param {URLSearchParams} query
   * @returns {Resource<List<Trial>>}
   */
  trials(workload, query) {
    const list = `trials?workload=${workload}`;
    return this.#read(`${list}&${query}`, { slot: list });
  }

  /**
   * @param {number} id
   * @returns {Resource<TrialDetail>}
   */
  trial(id) {
    return this.#read(`trials/${id}`);
  }

  /**
   * @param {number} trial
   * @param {string} stage
   * @returns {Resource<{ text: string }>}
   */
  code(trial, stage) {
    return this.#read(`trials/${trial}/code?emit=${stage}`, { lasting: true });
  }

  /**
   * It has the trial's share of the limit, which the end of a run measures again for the best.
   * @param {number} trial
   * @param {Workload} workload
   * @param {string} [slot]
   * @returns {Resource<Explanation>}
   */
  explanation(trial, { best_trial, limit }, slot) {
    const version = trial === best_trial ? (limit?.share ?? 0) : undefined;
    return this.#read(`trials/${trial}/explanation`, { lasting: true, version, slot });
  }

  /**
   * Marks as stale what tuning can change, or everything.
   * @param {{ everything: boolean }} scope
   */
  expire({ everything }) {
    for (const entry of this.#entries.values()) entry.stale ||= everything || !entry.lasting;
  }

  /**
   * @param {string} path
   * @param {object} options
   * @param {boolean} [options.lasting] More tuning does not change it.
   * @param {number} [options.version] An answer of another version is stale.
   * @param {string} [options.slot] While it first loads, the last answer of this slot stands in.
   * @param {() => Promise<unknown>} [options.load]
   */
  #read(path, { lasting = false, version, slot, load = () => this.#source(path) } = {}) {
    const entry = this.#entries.get(path) ?? this.#newEntry(path, lasting);
    this.#entries.delete(path);
    this.#entries.set(path, entry);
    if (this.#entries.size > KEPT_ANSWERS) this.#entries.delete(this.#entries.keys().next().value);
    entry.stale ||= entry.version !== version;
    entry.version = version;
    if (entry.stale && !entry.loading) this.#refresh(entry, load);

    if (slot && (entry.data || entry.error)) this.#lastInSlot.set(slot, entry);
    return (slot && this.#lastInSlot.get(slot)) || entry;
  }

  /**
   * @param {string} path
   * @param {boolean} lasting
   * @returns {Entry}
   */
  #newEntry(path, lasting) {
    const retry = () => {
      this.#entries.delete(path);
      this.#onChange();
    };
    return { stale: true, loading: false, lasting, retry };
  }

  /**
   * @param {Entry} entry
   * @param {() => Promise<unknown>} load
   */
  async #refresh(entry, load) {
    entry.stale = false;
    entry.loading = true;
    try {
      entry.data = await load();
      entry.error = undefined;
    } catch (error) {
      entry.error = /** @type {Error} */ (error);
      // Without a server, the last answer is the best that there is.
      if (error instanceof ApiError && error.kind === "refused") entry.data = undefined;
    }
    entry.loading = false;
    this.#onChange();
  }

  /** @param {string} route */
  async #allItems(route) {
    const items = [];
    for (;;) {
      const path = `${route}?offset=${items.length}&limit=${LARGEST_PAGE}`;
      const list = /** @type {List<unknown>} */ (await this.#source(path));
      items.push(...list.items);
      if (list.items.length < LARGEST_PAGE) return items;
    }
  }
}
