// What surrounds every view.

import { formatDate } from "../parts/format.js";
import { badge, notice } from "../parts/widgets.js";
import { h } from "./dom.js";
import { shortcutDialog, showShortcuts } from "./keys.js";
import { currentRoute } from "./route.js";
import { otherTheme, switchTheme } from "./theme.js";

const SECTIONS = [
  { label: "Overview", href: "#/", holds: /^\/($|workloads|trials)/ },
  { label: "Compare", href: "#/compare/trials", holds: /^\/compare/ },
  { label: "Take away", href: "#/export", holds: /^\/export/ },
];

/**
 * @typedef {object} Connection
 * @property {boolean} isReport
 * @property {Status} [status] The last that was read.
 * @property {Error} [error] Why there is no newer one.
 */

/**
 * @param {Connection} connection
 * @param {Content} content
 * @param {() => void} redraw
 */
export function shell(connection, content, redraw) {
  const { path } = currentRoute();
  const onSwitch = () => {
    switchTheme();
    redraw();
  };
  return [
    h("button.button.skip", { onclick: focusMain }, "Skip to content"),
    h(
      "header.top",
      h("a.brand", { href: "#/" }, logo(), "Strop"),
      h(
        "nav",
        { "aria-label": "Sections" },
        SECTIONS.map(({ label, href, holds }) =>
          h("a", { href, "aria-current": holds.test(path) }, label),
        ),
      ),
      h("span.database", { title: connection.status?.database }, connection.status?.database),
      h("span.connection", { role: "status" }, connectionBadge(connection)),
      h(
        "button.icon",
        { id: "theme", "aria-label": `Use the ${otherTheme()} theme`, onclick: onSwitch },
        h(
          "svg",
          { viewBox: "0 0 16 16" },
          h("path", { d: "M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1zm0 1.5v11a5.5 5.5 0 0 1 0-11z" }),
        ),
      ),
    ),
    h("main", { tabindex: -1 }, connection.error && connectionNotice(connection), content),
    h(
      "footer",
      connection.status && h("span", `Strop ${connection.status.version}`),
      h("button.link", { onclick: showShortcuts }, "Keyboard shortcuts"),
    ),
    shortcutDialog(),
  ];
}

export function focusMain() {
  document.querySelector("main")?.focus({ preventScroll: true });
}

function logo() {
  return h(
    "svg",
    { viewBox: "0 0 20 20", "aria-hidden": true },
    h("rect", { width: 20, height: 20, rx: 5 }),
    h("path", { d: "M4 5.5h4v5h4v4h4" }),
  );
}

/** @param {Connection} connection */
function connectionBadge({ isReport, status, error }) {
  if (error) return badge("bad", "Offline");
  if (!status) return null;
  if (isReport) return badge("plain", `Report of ${formatDate(status.now)}`);
  return status.running > 0 ? badge("live", "Tuning") : badge("plain", "Idle");
}

/** @param {Connection} connection */
function connectionNotice({ status, error }) {
  return notice(
    "bad",
    error?.message,
    status && "What you see may be out of date. ",
    "This page keeps trying, and catches up when ",
    h("code", "strop serve"),
    " is back.",
  );
}
