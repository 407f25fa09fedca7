// The verdict on an attribution, with its error rates and its passages.

import { OTHERS } from "../colours.js";
import { card, extent, figures, fill, h, reveal } from "../dom.js";
import { counted, joined, percent, range } from "../format.js";
import { field, form, textInput } from "../forms.js";
import { loader } from "../loading.js";
import { announce, sentence } from "../messages.js";
import { colourKey, passageColumns } from "./passages.js";

const AGREES = "#1b9577";
const VERDICTS = {
  supported: ["good", (composer) => `Supported: it is like ${composer}`],
  rejected: ["bad", (composer) => `Rejected: it is unlike ${composer}`],
  undecided: ["doubtful", (composer) => `Undecided: it may or may not be by ${composer}`],
};

/** Return a place for verdicts, and the function that fills it from the route's answer. */
export function verifier(life) {
  const { status, load } = loader(life);
  const results = h("div");

  /** `scoreOf` gives the score, as in notation.js, for a passage's file. */
  function verify(composer, ask, scoreOf) {
    fill(results);
    return load({
      doing: `Setting it against ${composer} and contemporaries…`,
      costly: true,
      ask,
      show(answer, signal) {
        const verdicts = answer.results ?? [answer];
        fill(results, verdicts.map((each) => verdictOf(each, scoreOf, signal)), skippedOf(answer));
        announce(verdicts.map((each) => `${each.file}: ${each.verdict ?? each.error}.`).join(" "));
        reveal(results.firstChild ?? results);
      },
    });
  }

  return { element: h("div", status, results), verify };
}

/** Make the card with which one score's page asks about any composer. */
export function verificationCard(score, claimed, life) {
  const { element, verify } = verifier(life);
  const submit = ({ composer }) =>
    verify(composer, (request) => score("verify", { composer }, request), () => score);
  return card("Verify an attribution",
    form(".inline", submit,
      field("Is it by", textInput("composer", { value: claimed, required: true })),
      h("button", "Verify")),
    h("p.muted", "The score is set against that composer's stored works, and against contemporaries."),
    element);
}

const skippedOf = ({ skipped = [] }) =>
  skipped.map(({ file, reason }) => h("p.muted", `${file} was skipped: ${reason}.`));

const section = (tone, title, ...children) =>
  h("section.verification", { "data-tone": tone }, h("h3", title), children);

function verdictOf(result, scoreOf, life) {
  const { file, composer, verdict, error, impostors, passages, reference_ids: references } = result;
  if (error) return section("bad", `${file} could not be read`, h("p", sentence(error)));
  const [tone, words] = VERDICTS[verdict];
  return section(tone, words(composer),
    h("p.muted", file),
    h("ul", result.reasons.map((reason) => h("li", reason))),
    result.false_acceptance != null && measures(result),
    impostors.length > 0 && h("details.muted",
      h("summary", `Set against ${counted(references.length, "score")} by ${composer}, ` +
        `and ${counted(impostors.length, "impostor")}`),
      h("p", impostors.join("; "))),
    passages.length > 0 && agreement(passages, scoreOf, life));
}

function measures(result) {
  const [score, above, below] =
    [result.score, result.supported_above, result.rejected_below].map((value) => value.toFixed(1));
  const rate = (words, name) =>
    [`${words} (${range(result[`${name}_interval`], percent)})`, percent(result[name])];
  return figures([
    [`its score; supported above ${above}, rejected below ${below}`, score],
    rate("of impostors' pieces are supported", "false_acceptance"),
    rate("of true works are rejected", "false_rejection"),
  ]);
}

function agreement(passages, scoreOf, life) {
  const [least, most] = extent([0, ...passages.map((passage) => passage.score)]);
  const hasMovements = passages.some((passage) => passage.file !== passages[0].file);
  const columns = passages.map((passage) => {
    const height = `${8 + (92 * (passage.score - least)) / (most - least || 1)}%`;
    const background = passage.agrees ? AGREES : OTHERS;
    return {
      passage,
      score: scoreOf(passage.file),
      summary: joined(passage.agrees ? "agrees" : "does not agree", hasMovements && passage.file),
      content: h("span.bands", h("span", { style: { height, background } })),
    };
  });
  const agreeing = passages.filter((passage) => passage.agrees).length;
  return [
    h("p", `Passages that agree: ${agreeing} of ${passages.length}. Choose one to see its bars.`),
    colourKey([["Nearer the composer", AGREES], ["Nearer the impostors", OTHERS]]),
    passageColumns(columns, life),
  ];
}
