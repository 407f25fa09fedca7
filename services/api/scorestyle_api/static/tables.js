// Tables, and lists that come from the server a page at a time.

import { amendAddress, readAddress } from "./address.js";
import { get } from "./api.js";
import { button, fill, h } from "./dom.js";
import { count } from "./format.js";
import { loader } from "./loading.js";

const PAGE_SIZE = 25;
const MAX_OFFSET = 2 ** 31 - 1;

/** Make a table from columns of {title, cell, numeric}. On a phone, each row becomes a block. */
export function table(label, columns, rows) {
  const kind = (column) => (column.numeric ? ".numeric" : "");
  const cell = (row) => (column) =>
    h(`td${kind(column)}`, { "data-title": column.title }, column.cell(row));
  return h("table", { "aria-label": label },
    h("thead", h("tr", columns.map((column) => h(`th${kind(column)}`, column.title)))),
    h("tbody", rows.map((row) => h("tr", columns.map(cell(row))))));
}

/** Get the page at an offset; or the last page, if the list no longer reaches so far. */
export async function getPage(route, query, request) {
  const { limit = PAGE_SIZE, offset = 0 } = query;
  const page = { ...await get(route, { ...query, limit }, request), limit, offset };
  if (page.items.length || !offset) return page;
  const last = Math.floor(Math.max((page.total ?? 0) - 1, 0) / limit) * limit;
  return getPage(route, { ...query, offset: last }, request);
}

export const offsetIn = (query, name = "offset") =>
  Math.min(Math.max(parseInt(query[name], 10) || 0, 0), MAX_OFFSET);

/** Make the buttons for a paged answer; `turnTo` is given the new offset. */
export function pager({ items, total, limit, offset, next }, turnTo) {
  if (!next && !offset) return null;
  // A button that is merely marked as disabled keeps the focus.
  const turn = (text, to, isPossible) =>
    button(text, () => isPossible && turnTo(to),
      { "aria-disabled": String(!isPossible), "data-steps": true });
  return h("div.pager",
    turn("Previous", Math.max(offset - limit, 0), offset > 0),
    h("span", `${count(offset + 1)}–${count(offset + items.length)}`, total && ` of ${count(total)}`),
    turn("Next", offset + limit, Boolean(next)));
}

/** After a turn, a list is read from its top. */
export function revealTop(list) {
  if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
}

/**
 * Keep an element filled with render(page, signal) and a pager. The address holds the offset under
 * `name`. `load(query)` starts the list, or reads it afresh; `pause` is as for a loader.
 */
export function pagedList({ route, render, name = "offset", pause, life }) {
  const { status, load: loadTask } = loader(life);
  const content = h("div.replaced");
  const element = h("div", status, content);

  function load(query = {}, turnedTo = undefined) {
    const offset = turnedTo ?? offsetIn(readAddress().query, name);
    let isTurn = turnedTo !== undefined;
    function show(page, signal) {
      amendAddress({ [name]: page.offset }, { isStep: isTurn });
      fill(content, render(page, signal), pager(page, (to) => load(query, to)));
      if (isTurn) revealTop(element);
      isTurn = false;
    }
    return loadTask({ ask: (request) => getPage(route, { ...query, offset }, request), show, pause });
  }

  return { element, load };
}
