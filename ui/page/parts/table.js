// Tables, with their order and their page kept in the URL.

import { h } from "../app/dom.js";
import { numberSetting } from "../app/route.js";
import { formatNumber } from "./format.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} label
 * @property {(row: Row) => Content} cell
 * @property {string} [style] Classes, such as `number`.
 * @property {string} [hint]
 * @property {string} [sort] Its name in the `sort` setting, if it has an order.
 * @property {(row: Row) => number | string | null | undefined} [by] What `sortRows` compares.
 * @property {boolean} [largestFirst]
 */

/** @typedef {{ sort: string, descending: boolean, page: Page }} Ordering */

/**
 * The first column heads its row, and a click on the row follows the link in it.
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {Ordering} [ordering]
 */
export function table(label, columns, rows, ordering) {
  const [first, ...others] = columns;
  /** @param {Row & { id?: number }} row */
  const tableRow = (row) =>
    h(
      "tr",
      { key: row.id, onclick: followRow },
      h(styled("th", first), { scope: "row" }, first.cell(row)),
      others.map((column) => h(styled("td", column), column.cell(row))),
    );
  return h(
    "div.scroller",
    { tabindex: 0, role: "group", "aria-label": label },
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          columns.map((column) => columnHeading(column, ordering)),
        ),
      ),
      h("tbody", /** @type {(Row & {})[]} */ (rows).map(tableRow)),
    ),
  );
}

/**
 * @param {string} tag
 * @param {{ style?: string }} column
 */
const styled = (tag, { style }) => (style ? `${tag}.${style}` : tag);

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Ordering} [ordering]
 */
function columnHeading(column, ordering) {
  const props = { scope: "col", title: column.hint };
  if (!ordering || !column.sort) return h(styled("th", column), props, column.label);
  const isSorted = column.sort === ordering.sort;
  const descend = isSorted ? !ordering.descending : column.largestFirst;
  const onclick = () =>
    ordering.page.set({ sort: column.sort, order: descend ? "desc" : "asc", page: null });
  const direction = ordering.descending ? "descending" : "ascending";
  return h(
    styled("th", column),
    { ...props, "aria-sort": isSorted ? direction : null },
    h("button", { onclick }, column.label),
  );
}

/** @param {MouseEvent} event */
function followRow({ target, currentTarget }) {
  if (/** @type {Element} */ (target).closest("a, label") || !getSelection()?.isCollapsed) return;
  /** @type {HTMLElement | null} */
  const link = /** @type {Element} */ (currentTarget).querySelector("th a, th input");
  link?.click();
}

/**
 * The order that the URL asks for, or else that of the first column.
 * @template Row
 * @param {Page} page
 * @param {Column<Row>[]} columns
 * @returns {Ordering}
 */
export function orderingOf(page, columns) {
  const column = columns.find(({ sort }) => sort === page.params.get("sort")) ?? columns[0];
  const order = page.params.get("order");
  return {
    page,
    sort: column.sort ?? "",
    descending: order ? order === "desc" : !!column.largestFirst,
  };
}

/**
 * Rows with no value come last, in either direction.
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {Ordering} ordering
 */
export function sortRows(rows, columns, { sort, descending }) {
  const by = columns.find((column) => column.sort === sort)?.by;
  const collator = new Intl.Collator("en", { numeric: true });
  return [...rows].sort((left, right) => {
    const [a, b] = [by?.(left) ?? null, by?.(right) ?? null];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "string" ? collator.compare(a, String(b)) : a - Number(b);
    return descending ? -order : order;
  });
}

/**
 * The offset of the page that the URL asks for, or of the last.
 * @param {Page} page
 * @param {number} size
 * @param {number} total
 */
export function pageOffset(page, size, total) {
  const pages = Math.max(Math.ceil(total / size), 1);
  return (Math.min(numberSetting(page, "page") ?? 1, pages) - 1) * size;
}

/**
 * @param {Page} page
 * @param {number} size
 * @param {number} total
 */
export function pager(page, size, total) {
  if (total <= size) return null;
  const offset = pageOffset(page, size, total);
  const [current, last] = [offset / size + 1, Math.ceil(total / size)];
  // A button that is `disabled` would drop the focus.
  /** @type {(label: string, target: number) => import("../app/dom.js").Markup} */
  const turn = (label, target) =>
    h(
      "button.button",
      { "aria-disabled": target === current, onclick: () => page.set({ page: target }) },
      label,
    );
  const range = [offset + 1, Math.min(offset + size, total)].map(formatNumber).join("–");
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    h("small", `${range} of ${formatNumber(total)}`),
    turn("First", 1),
    turn("Previous", Math.max(current - 1, 1)),
    turn("Next", Math.min(current + 1, last)),
    turn("Last", last),
  );
}
