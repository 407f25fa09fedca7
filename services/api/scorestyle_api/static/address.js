// The address names the view and its state, as in #/corpus?period=Baroque. Each entry of the
// browser's history also keeps the user's place in the view.

import { pairsOf } from "./api.js";
import { focusByKey, h } from "./dom.js";

const places = new Map();
let entry;

history.scrollRestoration = "manual";

export function addressOf(path, query = {}) {
  const search = String(new URLSearchParams(pairsOf(query).filter(([, value]) => value !== 0)));
  return `#/${path}${search && `?${search}`}`;
}

export function link(text, path, query = {}) {
  const href = addressOf(path, query);
  return h("a", { href, "data-key": href }, text);
}

export function readAddress() {
  const [, path, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { path, query: Object.fromEntries(new URLSearchParams(search)) };
}

/** Put a change of the present view into the address. Back undoes it if it `isStep`. */
export function amendAddress(changes, { isStep = false } = {}) {
  const { path, query } = readAddress();
  const address = addressOf(path, { ...query, ...changes });
  if (!isStep || address === location.hash) return history.replaceState(history.state, "", address);
  history.pushState(null, "", address);
  changeEntry();
}

/** Keep the place in the entry that has just been left, and return any kept for the new one. */
export function changeEntry() {
  if (entry) places.set(entry, { top: scrollY, key: document.activeElement?.dataset.key });
  entry = history.state ?? Math.random();
  history.replaceState(entry, "");
  return places.get(entry);
}

/** Return to a place from `changeEntry`, or else go to the top. */
export function goToPlace(container, { top = 0, key } = {}) {
  scrollTo(0, top);
  focusByKey(container, key);
}
