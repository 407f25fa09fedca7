// One model's answer for one score: in brief, and with its probabilities, reasons and timeline.

import { link } from "../address.js";
import { ACCENT, OTHERS, palette } from "../colours.js";
import { badge, card, h, meter } from "../dom.js";
import { chance, count, estimateOf, modelName, ranked } from "../format.js";
import { notice } from "../messages.js";
import { evidence } from "./notation.js";
import { timelineOf } from "./timeline.js";

const MAX_CLASSES_SHOWN = 6;

/** Return the answer, the words that qualify it, and its badges. */
export function briefly(target, prediction) {
  const { label, interval, probabilities, confident, unfamiliar } = prediction;
  const badges = [
    confident ? badge("confident", "good") : badge("uncertain", "doubtful"),
    prediction.in_training && [" ", badge("in training", "busy")],
  ];
  if (interval) return [...estimateOf(prediction), badges];
  const nearest = target === "composer" ? "in the manner of" : "nearest to";
  if (unfamiliar) return [`No ${target} fits`, `${nearest} ${label}`, badges];
  return [label, chance(probabilities[label]), badges];
}

export function predictionPanel({ target, analysis, score, life }) {
  const prediction = analysis.predictions[target];
  const { label, interval, unfamiliar, model } = prediction;
  const passages = analysis.timelines[target];
  const classes = ranked(prediction.probabilities);
  const notable = [label, ...passages.map((passage) => passage.label),
    ...classes.slice(0, MAX_CLASSES_SHOWN).map(([name]) => name)];
  const colours = palette(interval ? [] : [...new Set(notable)]);
  const [answer, qualifier] = briefly(target, prediction);
  const answerer = ["Answered by ", link(modelName(model), "models")];
  return [
    !prediction.confident &&
      notice(h("strong", "Take this answer with care. "), prediction.doubts.join(" ")),
    prediction.in_training && notice(h("strong", "This is no independent opinion. "),
      "The model learned from this piece, in this edition or another."),
    card(`Why ${unfamiliar && !interval ? qualifier : answer}`,
      reasonList(prediction.reasons, colours.get(label) ?? ACCENT, score, life)),
    interval
      ? card("Estimate",
        h("p", `The ${target} is ${answer}, ${qualifier}. `,
          "Such an interval holds the truth four times in five."),
        h("p.muted", answerer, "."))
      : card("Probabilities", probabilityList(classes, colours), classList(answerer, classes)),
    card("Passage by passage", timelineOf({ passages, roll: analysis.roll, colours, score, life })),
  ];
}

function probabilityList(classes, colours) {
  return h("ul.probabilities", classes.slice(0, MAX_CLASSES_SHOWN).map(([label, share]) => h("li",
    h("span", label), meter(share, colours.get(label) ?? OTHERS), h("span.numeric", chance(share)))));
}

function classList(answerer, classes) {
  const names = classes.map(([label]) => label).sort((a, b) => a.localeCompare(b));
  return [
    h("p.muted", answerer, ", which shares the probability among the classes that it knows."),
    h("details.muted", h("summary", `Its ${count(names.length)} classes`), h("p", names.join("; "))),
  ];
}

function reasonList(reasons, colour, score, life) {
  if (!reasons.length) return h("p.muted", "This model names no single trait behind its answer.");
  const strongest = Math.max(...reasons.map((reason) => Math.abs(reason.effect))) || 1;
  const choices = reasons.map(({ effect, text, places, count: total }) => ({
    words: [meter(Math.abs(effect) / strongest, colour), h("span.reason", text)],
    score,
    places,
    total: Math.max(total, places.length),
  }));
  return [
    evidence("Reasons", choices, life),
    h("p.muted", "A longer bar moved the decision further.",
      reasons.some((reason) => reason.places.length) && " Choose a reason to see where it occurs."),
  ];
}
