// A download that the server has to build. Unlike a link, it shows the wait, and why it failed.

import { h, patch } from "../app/dom.js";
import { fetchApi } from "../app/source.js";
import { notice } from "./widgets.js";

const SAVING_MILLISECONDS = 60_000;

export class DownloadElement extends HTMLElement {
  request = { path: "", file: "" };
  #isBusy = false;
  #failure = "";

  connectedCallback() {
    queueMicrotask(() => this.#draw()); // By then it has its request.
  }

  #draw() {
    patch(this, [
      h(
        "button.button.primary",
        { "aria-disabled": this.#isBusy, onclick: () => this.#save() },
        this.#isBusy ? "Building…" : `Download ${this.request.file}`,
      ),
      this.#failure && notice("bad", "It could not be built", h("p.message", this.#failure)),
    ]);
  }

  async #save() {
    if (this.#isBusy) return;
    const { path, file } = this.request;
    this.#isBusy = true;
    this.#failure = "";
    this.#draw();
    try {
      const href = URL.createObjectURL(await (await fetchApi(path)).blob());
      Object.assign(document.createElement("a"), { href, download: file }).click();
      setTimeout(() => URL.revokeObjectURL(href), SAVING_MILLISECONDS);
    } catch (error) {
      this.#failure = /** @type {Error} */ (error).message;
    }
    this.#isBusy = false;
    this.#draw();
  }
}
