// Dialogs that put the library right. Each calls `done` once its change is made.

import { post } from "../api.js";
import { h } from "../dom.js";
import { capitalised, counted } from "../format.js";
import { askFirst, field, textInput } from "../forms.js";
import { tell } from "../messages.js";

const STANDARD_LABELS = ["composer", "period", "year", "title", "work"];
const HOLDS = "A correction holds when the scores are added again. An empty value takes the label away.";

const telling = (news, done) => (answer) => {
  tell(news(answer));
  return done(answer);
};

const labelled = (done) => telling(({ scores }) => `Labelled ${counted(scores, "score")}.`, done);

/** Correct any of one score's labels. */
export function editLabels(score, done) {
  const standard = Object.fromEntries(STANDARD_LABELS.map((name) => [name, score[name]]));
  const present = Object.entries({ ...standard, ...score.labels })
    .map(([name, value]) => [name, String(value ?? "")]);

  function ask(values) {
    const changed = present
      .map(([name], i) => [name, values[`label-${i}`]])
      .filter(([, value], i) => value !== present[i][1]);
    if (values.name || values.value) changed.push([values.name, values.value]);
    if (!changed.length) return { scores: 0 };
    return post("scores/label", { ids: [score.id], labels: Object.fromEntries(changed) });
  }

  askFirst("Correct the labels", { verb: "Save", ask, show: labelled(done) },
    h("div.row",
      present.map(([name, value], i) => field(capitalised(name), textInput(`label-${i}`, { value })))),
    h("div.row", field("Another label", textInput("name")), field("Its value", textInput("value"))),
    h("p.muted", HOLDS));
}

/** Set one label of the scores that `chosen` selects. `labels` is the answer of that route. */
export function labelScores(chosen, total, labels, done) {
  const ask = ({ name, value }) => post("scores/label", { ...chosen, labels: { [name]: value } });
  askFirst(`Label ${counted(total, "score")}`, { verb: "Save", ask, show: labelled(done) },
    h("div.row",
      field("Label", textInput("name", { required: true }, [...STANDARD_LABELS, ...labels.names])),
      field("Value", textInput("value", {}, Object.keys({ ...labels.period, ...labels.composer })))),
    h("p.muted", HOLDS));
}

/** Nothing is removed unless `chosen` still selects the `total` that the user saw. */
export function removeScores(chosen, total, done) {
  askFirst(`Remove ${counted(total, "score")}?`, {
    verb: "Remove",
    destroys: true,
    ask: () => post("scores/remove", { ...chosen, expected: total }),
    show: telling(({ scores }) => `Removed ${counted(scores, "score")}.`, done),
    advice: () => "Nothing was removed.",
  }, h("p", "Notes, labels and features leave the library for good. Your own files stay."));
}

export function renameCorpus(old, done) {
  askFirst("Rename the corpus", {
    verb: "Rename",
    ask: (values) => post("corpora/rename", { old, ...values }),
    show: telling(({ name }) => `The corpus is now called ${name}.`, done),
  }, field("New name", textInput("new", { value: old, required: true, maxlength: 200 })));
}
