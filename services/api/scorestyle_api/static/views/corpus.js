// Browsing the stored scores: filters, the list and the map, which always come and go together.

import { amendAddress, link } from "../address.js";
import { get } from "../api.js";
import { button, cardWith, empty, fill, h, heading } from "../dom.js";
import { counted } from "../format.js";
import { field, form, options, radios, valuesOf } from "../forms.js";
import { loader } from "../loading.js";
import { announce } from "../messages.js";
import { getPage, offsetIn, revealTop } from "../tables.js";
import { scoreList } from "./score-list.js";
import { labelChoices, labelField, whereField, withConditions } from "./selecting.js";
import { styleMap } from "./style-map.js";

const LABELS = ["corpus", "period", "composer"];
const GROUPINGS = ["period", "composer", "corpus", "instrumentation", "format"];
const NO_FILTERS = { q: "", corpus: "", period: "", composer: "", where: "" };
const TYPING_PAUSE_MS = 250;
const WATCH_MS = 2000;

export async function corpusView({ query, signal }) {
  const { status, load, cancel } = loader(signal);
  const { start, read } = libraryReader();
  const labels = await start(wantedIn(query), { signal });
  const [tally, list, map] = [h("p.tally"), h("div"), h("div")];
  const showList = scoreList(list, { setFilters, refresh });
  let axis = query.axis ?? "style";
  let offset = offsetIn(query);
  let shown = {};
  let typing;

  const filters = form(".filters", () => setFilters({}),
    field("Search",
      h("input", { type: "search", name: "q", value: query.q, placeholder: "Title, composer or path" })),
    LABELS.map((name) => labelField(labels, name, query[name])),
    whereField(labels, query.where));
  filters.role = "search";
  filters.addEventListener("change", ({ target }) => target.name !== "q" && setFilters({}));
  filters.elements.q.addEventListener("input", () => {
    cancel();
    clearTimeout(typing);
    typing = setTimeout(() => setFilters({}), TYPING_PAUSE_MS);
  });

  const colouring = h("select", { "aria-label": "Colour by", onchange: () => refresh() },
    groupingOptions(labels, query.by));
  const axes = radios("Across", "axis", [["style", "Style"], ["time", "Time"]], axis, (chosen) => {
    amendAddress({ axis: (axis = chosen) });
    showMap(shown);
  });
  const browser = h("div.browser.replaced", list, cardWith([axes, colouring], "Style map", map));
  const nothing = empty("No scores are stored yet",
    link("Add your own, or a public collection", "jobs"), ".");

  function setFilters(values) {
    for (const [name, value] of Object.entries(values)) {
      const control = filters.elements[name];
      if (value && control.add) fill(control, options(labelChoices(shown.labels[name], value)));
      control.value = value;
    }
    offset = 0;
    return refresh();
  }

  /** Read the library afresh; with an offset, turn to that page. */
  function refresh(turnedTo = undefined) {
    clearTimeout(typing);
    const [values, by] = [valuesOf(filters), colouring.value];
    const wanted = { values, by, offset: turnedTo ?? offset };
    let isTurn = turnedTo !== undefined;
    return load({
      ask: (request) => read(wanted, request),
      show(library) {
        offset = library.page.offset;
        amendAddress({ ...values, by: by !== GROUPINGS[0] && by, offset }, { isStep: isTurn });
        show(library);
        if (isTurn) revealTop(list);
        isTurn = false;
      },
      pause: () => WATCH_MS,
    });
  }

  function show(library) {
    const { labels, page, isFiltered, isChanging } = library;
    const isEmpty = !Object.keys(labels.corpus).length;
    [nothing.hidden, filters.hidden, tally.hidden, browser.hidden] = [!isEmpty, isEmpty, isEmpty, isEmpty];
    browser.classList.toggle("searched", Boolean(library.values.q));
    if (labels !== shown.labels) showChoices(labels);
    fill(tally, counted(page.total, "score"), isChanging && ", and the library is still changing",
      isFiltered && [" · ",
        button("Clear the filters", () => setFilters(NO_FILTERS), { class: "plain" })]);
    if (shown.page && library.values !== shown.values && library.matches !== shown.matches) {
      announce(counted(page.total, "score"));
    }
    showList(library);
    if (library.matches !== shown.matches) showMap(library);
    shown = library;
  }

  function showChoices(labels) {
    for (const name of LABELS) {
      const control = filters.elements[name];
      fill(control, options(labelChoices(labels[name], control.value), control.value));
    }
    fill(colouring, groupingOptions(labels, colouring.value));
  }

  function showMap({ whole, matches, values, by }) {
    const pick = LABELS.includes(by) &&
      ((label) => setFilters({ [by]: values[by] === label ? "" : label }));
    if (whole) fill(map, styleMap({ whole, matches, isTimed: axis === "time", pick, life: signal }));
  }

  nothing.hidden = true;
  await refresh();
  return [heading("Corpus"), filters, tally, status, nothing, browser];
}

function groupingOptions(labels, chosen) {
  const names = [...new Set([...GROUPINGS, ...labels.names])];
  return options(names.map((name) => [name, `Colour by ${name}`]), chosen);
}

function wantedIn(query) {
  const values = Object.fromEntries(Object.keys(NO_FILTERS).map((name) => [name, query[name] ?? ""]));
  return { values, by: query.by ?? GROUPINGS[0], offset: offsetIn(query) };
}

/**
 * `read` gets all that the view shows, as of one revision of the library. A part is asked for again
 * only when the revision or its own query has changed. `start` asks for all parts at once, and
 * gives the labels whatever becomes of the others.
 */
function libraryReader() {
  const ANY = null; // the first reading takes what `start` has got
  const kept = new Map();
  let last = {};

  function askParts({ values, by, offset }, revision, request) {
    async function part(name, route, query, fetch = get) {
      const key = JSON.stringify(query);
      const old = kept.get(name);
      if (old?.key === key && (revision === ANY || old.answer.revision === revision)) return old.answer;
      const answer = await fetch(route, query, request);
      kept.set(name, { key, answer });
      return answer;
    }

    const chosen = withConditions(values);
    const isFiltered = Object.values(chosen).some((value) => value.length && String(value).trim());
    const parts = [
      part("labels", "labels", {}),
      part("page", "scores", { ...chosen, offset }, getPage),
      part("whole", "map", { by }),
      isFiltered && part("matches", "map", { ...chosen, by }),
    ];
    return { chosen, isFiltered, parts };
  }

  async function start(wanted, request) {
    const { parts } = askParts(wanted, ANY, request);
    await Promise.allSettled(parts);
    return parts[0];
  }

  async function read(wanted, request) {
    let revision = last.wanted ? (await get("revision", {}, request)).revision : ANY;
    if (wanted === last.wanted && revision === last.revision) return last;
    const { chosen, isFiltered, parts } = askParts(wanted, revision, request);
    const [labels, page, whole, some] = await Promise.all(parts);
    const matches = some || whole;
    const isChanging = [labels, whole, matches].some((answer) => answer.revision !== page.revision);
    if (revision === ANY && !isChanging) revision = page.revision;
    last = { ...wanted, wanted, revision, chosen, isFiltered, isChanging, labels, page, whole, matches };
    return last;
  }

  return { start, read };
}
