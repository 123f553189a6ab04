// Starts the page: picks the view that the URL names, and draws it whenever something changes.

import { h, keepingFocus, patch } from "./app/dom.js";
import { handleShortcut } from "./app/keys.js";
import { changeSettings, currentRoute } from "./app/route.js";
import { focusMain, shell } from "./app/shell.js";
import { askServer, reportSource } from "./app/source.js";
import { Store } from "./app/store.js";
import { followTheme } from "./app/theme.js";
import { ChartElement } from "./charts/chart.js";
import { DownloadElement } from "./parts/download.js";
import { ListingElement } from "./parts/listing.js";
import { emptyState } from "./parts/widgets.js";
import { compareKernelView } from "./views/compare_kernel.js";
import { compareRunsView } from "./views/compare_runs.js";
import { compareTrialsView } from "./views/compare_trials.js";
import { exportView } from "./views/export.js";
import { overviewView } from "./views/overview.js";
import { trialView } from "./views/trial.js";
import { workloadView } from "./views/workload.js";

const POLL_MILLISECONDS = 1500;

/** @type {[RegExp, (page: Page, id: number) => View][]} */
const ROUTES = [
  [/^\/$/, overviewView],
  [/^\/workloads\/(\d+)$/, workloadView],
  [/^\/trials\/(\d+)$/, trialView],
  [/^\/compare\/trials$/, compareTrialsView],
  [/^\/compare\/kernel$/, compareKernelView],
  [/^\/compare\/runs$/, compareRunsView],
  [/^\/export$/, exportView],
];

class Dashboard {
  #source;
  #store;
  /** @type {import("./app/shell.js").Connection} */
  #connection;
  #isDrawDue = false;

  /** @param {string | null | undefined} report Its answers, if this page is one. */
  constructor(report) {
    this.#source = report ? reportSource(JSON.parse(report)) : askServer;
    this.#store = new Store(this.#source, this.redraw);
    this.#connection = { isReport: Boolean(report) };
  }

  /** Answers that arrive together are drawn once. */
  redraw = () => {
    if (!this.#isDrawDue) setTimeout(() => this.#draw());
    this.#isDrawDue = true;
  };

  /** The browser restores the scroll of a view that it goes back to. A new one starts on top. */
  navigate() {
    this.#draw();
    if (!history.state) scrollTo(0, 0);
    history.replaceState("visited", "");
    focusMain();
  }

  async follow() {
    await this.#readStatus();
    while (!this.#connection.isReport) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      if (!document.hidden) await this.#readStatus();
    }
  }

  async #readStatus() {
    const { isReport, status: last, error: lastError } = this.#connection;
    try {
      const status = /** @type {Status} */ (await this.#source("status"));
      if (!lastError && status.revision === last?.revision) return;
      // Trials are only ever added, so fewer of them, or a new server, may mean another database.
      this.#store.expire({ everything: Boolean(lastError) || status.trials < (last?.trials ?? 0) });
      this.#connection = { isReport, status };
    } catch (error) {
      this.#connection = { isReport, status: last, error: /** @type {Error} */ (error) };
    }
    this.redraw();
  }

  #draw() {
    this.#isDrawDue = false;
    const { status } = this.#connection;
    const view = status && this.#currentView(status);
    document.title = view ? `${view.title} · Strop` : "Strop";
    const content = h("div.view", { key: currentRoute().path }, view?.content);
    const root = /** @type {Element} */ (document.getElementById("page"));
    keepingFocus(() => patch(root, shell(this.#connection, content, this.redraw)));
  }

  /** @param {Status} status */
  #currentView(status) {
    const { path, params } = currentRoute();
    /** @type {Page} */
    const page = {
      store: this.#store,
      status,
      isReport: this.#connection.isReport,
      params,
      set: (changes) => {
        changeSettings(changes);
        this.redraw();
      },
    };
    for (const [pattern, view] of ROUTES) {
      const match = pattern.exec(path);
      if (match) return view(page, Number(match[1]));
    }
    const way = h("a", { href: "#/" }, "Go to the overview");
    return { title: "No such page", content: emptyState("There is no such page", h("p", way)) };
  }
}

customElements.define("strop-chart", ChartElement);
customElements.define("strop-download", DownloadElement);
customElements.define("strop-listing", ListingElement);

const dashboard = new Dashboard(document.getElementById("report")?.textContent);
history.replaceState("visited", "");
followTheme(dashboard.redraw);
addEventListener("popstate", () => dashboard.navigate());
addEventListener("keydown", handleShortcut);
dashboard.follow();
