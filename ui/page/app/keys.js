// Keyboard shortcuts, and the dialog that lists them.

import { h } from "./dom.js";

/** @param {string} selector */
const elementsOf = (selector) =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

const SHORTCUTS = [
  { key: "/", does: "Filter the workloads", act: () => elementsOf("[type=search]")[0]?.focus() },
  { key: "j", does: "Next row", act: () => moveRow(1) },
  { key: "k", does: "Previous row", act: () => moveRow(-1) },
  { key: "u", does: "Up one level", act: () => elementsOf(".crumbs a").at(-1)?.click() },
  { key: "t", does: "Light or dark", act: () => elementsOf("#theme")[0].click() },
  { key: "?", does: "This list", act: showShortcuts },
];

/** @param {number} step */
function moveRow(step) {
  const links = elementsOf("tbody th a");
  const row = document.activeElement?.closest("tr");
  const index = links.findIndex((link) => link.closest("tr") === row);
  links[index < 0 ? 0 : index + step]?.focus();
}

/** @param {KeyboardEvent} event */
export function handleShortcut(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
  if (target.matches("select, input:not([type=checkbox])")) {
    if (event.key === "Escape") target.blur();
    return;
  }
  const shortcut = SHORTCUTS.find(({ key }) => key === event.key);
  if (!shortcut) return;
  event.preventDefault();
  shortcut.act();
}

export function showShortcuts() {
  document.querySelector("dialog")?.showModal();
}

export function shortcutDialog() {
  return h(
    "dialog",
    { "aria-label": "Keys" },
    h("h2", "Keys"),
    h(
      "dl.facts",
      SHORTCUTS.map(({ key, does }) => [h("dt", h("kbd", key)), h("dd", does)]),
    ),
    h("button.button", { onclick: () => document.querySelector("dialog")?.close() }, "Close"),
  );
}
