// Finding a melody in the stored scores, in any transposition.

import { amendAddress, link } from "../address.js";
import { get } from "../api.js";
import { card, empty, h, heading } from "../dom.js";
import { counted, joined, scoreName } from "../format.js";
import { checkbox, field, form, textInput } from "../forms.js";
import { announce } from "../messages.js";
import { pagedList } from "../tables.js";
import { evidence, storedScore } from "./notation.js";
import { selectionFields, withConditions } from "./selecting.js";

const PAGE_SIZE = 10;

export async function findView({ query, signal }) {
  const list = pagedList({ route: "find", render: matchList, life: signal });
  const search = ({ melody, rhythm, scaled, corpus, where }) => list.load({
    melody, rhythm, scaled: rhythm && scaled, limit: PAGE_SIZE, ...withConditions({ corpus, where }),
  });

  function submit(values) {
    amendAddress({ ...values, offset: 0 }, { isStep: true });
    search(values);
  }

  const [labels] = await Promise.all([get("labels", {}, { signal }), query.melody && search(query)]);
  return [
    heading("Find a melody", "In any transposition, in every stored score."),
    form(".card", submit,
      h("div.row.four",
        field("Melody",
          textInput("melody", { value: query.melody, required: true, placeholder: "G4 G4 G4 Eb4" }),
          "C4 is middle C; # is sharp and b flat."),
        field("Rhythm (optional)", textInput("rhythm", { value: query.rhythm, placeholder: "8 8 8 2" }),
          "4 is a quarter note, 8. a dotted eighth."),
        selectionFields(labels, query)),
      h("p.actions", h("button.primary", "Find"),
        checkbox("The rhythm may be in longer or shorter notes", "scaled", Boolean(query.scaled)))),
    list.element,
  ];
}

function matchList({ items, next, offset }, life) {
  const title = next || offset ? "Matches" : counted(items.length, "match", "matches");
  announce(items.length ? `${title} found.` : "No match.");
  if (!items.length) return empty("No stored score has this melody", "Try fewer notes, or no rhythm.");
  const choices = items.map((match) => ({
    words: h("span", scoreName(match),
      h("small", joined(match.composer, match.path, `bar ${match.bar}, staff ${match.staff}`))),
    title: link("Open the score", `scores/${match.score_id}`),
    score: storedScore(match.score_id),
    places: [match],
  }));
  return card(title, evidence("Matches", choices, life));
}
