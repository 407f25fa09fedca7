// The result of a cross-validation.

import { card, figures, h } from "../dom.js";
import { amount, capitalised, count, counted, joined, percent, range, ranked } from "../format.js";
import { table } from "../tables.js";

const MAX_MISTAKES = 3;

export const isNumeric = (measures) => measures.mean_error != null;

export const protocolOf = ({ recipe, split, folds, scores }) =>
  joined(`recipe ${recipe}`, `${counted(folds, "fold")} by ${split}`, counted(scores, "score"));

export function evaluationOf(result) {
  const breakdowns =
    { ...result.by, ...(result.target !== "composer" && { composer: result.per_composer }) };
  return [
    card("Held-out results", h("p.muted", protocolOf(result)), figures(headlines(result))),
    !isNumeric(result) && card("By class", classTable(result)),
    Object.entries(breakdowns).map(([name, values]) => Object.keys(values).length > 0 &&
      card(`By ${name}`, breakdownTable(name, values, isNumeric(result)))),
  ];
}

function headlines(result) {
  if (isNumeric(result)) {
    return [
      [`mean error (${range(result.mean_error_interval)})`, amount(result.mean_error)],
      ["error of always giving the median", amount(result.baseline_error)],
      ["of intervals hold the truth", percent(result.coverage)],
    ];
  }
  return [
    [`accuracy (${range(result.accuracy_interval, percent)})`, percent(result.accuracy)],
    ["balanced accuracy", percent(result.balanced_accuracy)],
    ["by always giving the largest class", percent(result.majority_baseline)],
  ];
}

const figure = (title, name, words) =>
  ({ title, numeric: true, cell: ([, measures]) => words(measures[name]) });

function classTable({ per_class: classes, confusion }) {
  const mistakesOf = ([label]) => ranked(confusion[label])
    .filter(([other, scores]) => other !== label && scores)
    .slice(0, MAX_MISTAKES)
    .map(([other, scores]) => `${other} (${count(scores)})`)
    .join(", ");
  return table("By class", [
    { title: "Class", cell: ([label]) => label },
    figure("Scores", "scores", count),
    figure("Recall", "recall", percent),
    figure("Precision", "precision", percent),
    { title: "Taken for", cell: mistakesOf },
  ], Object.entries(classes));
}

function breakdownTable(name, values, hasNumbers) {
  const measures = hasNumbers
    ? [figure("Mean error", "mean_error", amount), figure("Coverage", "coverage", percent)]
    : [figure("Accuracy", "accuracy", percent)];
  const value = { title: capitalised(name), cell: ([label]) => label };
  return table(`By ${name}`, [value, figure("Scores", "scores", count), ...measures],
    Object.entries(values));
}
