// The analysis of a stored score, and what sets it apart.

import { addressOf, amendAddress, link } from "../address.js";
import { button, card, fill, h } from "../dom.js";
import { scoreName } from "../format.js";
import { loader } from "../loading.js";
import { analysisOf } from "./analysis.js";
import { editLabels, removeScores } from "./curation.js";
import { storedScore } from "./notation.js";

export async function scoreView({ id, query, signal }) {
  const { status, load } = loader(signal);
  const content = h("div.replaced");
  const score = storedScore(id);
  let { target } = query;

  function show(analysis, life) {
    const { score: stored, unusual } = analysis;
    const leave = () => location.replace(addressOf("corpus"));
    document.title = `${scoreName(stored)} · scorestyle`;
    fill(content, analysisOf({
      analysis,
      score,
      life,
      target,
      onChoice: (chosen) => amendAddress({ target: (target = chosen) }),
      controls: [
        link("Show on the map", "corpus", { corpus: stored.corpus, q: stored.path }),
        button("Correct labels…", () => editLabels(stored, refresh)),
        button("Remove…", () => removeScores({ ids: [stored.id] }, 1, leave)),
      ],
      more: unusualCard(unusual, stored.composer),
    }));
  }

  const refresh = () => load({
    ask: (request) => score("analysis", {}, request),
    show,
    advice: (error) => error.status === 404 && link("Back to the corpus", "corpus"),
  });
  await refresh();
  return [status, content];
}

function unusualCard(unusual, composer) {
  const list = (others, values) => h("div",
    h("h3", `From ${others}`),
    values.length
      ? h("ul.unusual", values.map(({ text }) => h("li", text)))
      : h("p.muted", "Nothing stands out, or there are too few scores to compare with."));
  return card("What sets it apart", h("div.row",
    list("the library", unusual.library),
    composer && list(`other scores by ${composer}`, unusual.composer)));
}
