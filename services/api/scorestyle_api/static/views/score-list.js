// The Corpus view's list, from which scores are labelled or removed.

import { urlOf } from "../api.js";
import { button, cardWith, empty, fill, h } from "../dom.js";
import { count, scoreName } from "../format.js";
import { pager, table } from "../tables.js";
import { labelScores, removeScores, renameCorpus } from "./curation.js";
import { SCORE_COLUMNS } from "./score-columns.js";

/** Return the function that fills an element with the list. Ticks last until the filters change. */
export function scoreList(element, { setFilters, refresh }) {
  const ticked = new Set();
  let tickedAmong;

  function show(library) {
    const { page, values } = library;
    if (tickedAmong !== JSON.stringify(values)) ticked.clear();
    tickedAmong = JSON.stringify(values);
    const [name, ...labels] = SCORE_COLUMNS;
    const tick = (score) => h("input", {
      type: "checkbox",
      checked: ticked.has(score.id),
      "aria-label": `Tick ${scoreName(score)}`,
      "data-key": `tick ${score.id}`,
      onchange() {
        if (!ticked.delete(score.id)) ticked.add(score.id);
        show(library);
      },
    });
    const first = { ...name, cell: (score) => h("div.ticked", tick(score), h("div", name.cell(score))) };
    fill(element, page.total
      ? cardWith(actionsOn(library), "Scores",
        table("Scores", [first, ...labels], page.items),
        pager(page, refresh), downloads(values, library.chosen))
      : empty("No score matches", "Search for less, or clear the filters."));
  }

  function actionsOn({ page, chosen, isFiltered, labels }) {
    if (!ticked.size && !isFiltered) return h("span.muted", "Tick scores to label or remove them.");
    const [scores, total] = ticked.size ? [{ ids: [...ticked] }, ticked.size] : [chosen, page.total];
    const which = ticked.size ? `${count(total)} ticked` : `all ${count(total)}`;
    const done = () => {
      ticked.clear();
      return refresh();
    };
    return [
      button(`Label ${which}…`, () => labelScores(scores, total, labels, done), { "data-key": "label" }),
      button(`Remove ${which}…`, () => removeScores(scores, total, done), { "data-key": "remove" }),
      chosen.corpus && !ticked.size &&
        button("Rename…", () => renameCorpus(chosen.corpus, ({ name }) => setFilters({ corpus: name })),
          { "aria-label": "Rename the corpus" }),
    ];
  }

  return show;
}

/** The exports know labels, but no search. */
function downloads({ q }, { corpus, period, composer, where }) {
  const named = [period && `period=${period}`, composer && `composer=${composer}`];
  const query = { corpus, where: [...where, ...named] };
  const download = (text, route, fields) => h("a", { href: urlOf(route, fields), download: true }, text);
  return !q && h("p.muted",
    "Download ", download("their features", "export/features", { ...query, family: "all" }),
    " or ", download("their files", "export/scores", query),
    ", or ", download("a backup", "backup"), " of the whole library.");
}
