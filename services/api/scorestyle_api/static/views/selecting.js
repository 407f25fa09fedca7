// The fields by which a form chooses stored scores. `labels` is the answer of that route.

import { capitalised, count } from "../format.js";
import { field, select, textInput } from "../forms.js";

/** Return the [value, text] pairs for a label's counts, with one for no choice. */
export function labelChoices(counts, chosen) {
  const pairs = Object.entries(counts).map(([label, scores]) => [label, `${label} (${count(scores)})`]);
  const isGone = chosen && !Object.hasOwn(counts, chosen);
  return [["", "All"], ...pairs, ...(isGone ? [[chosen, chosen]] : [])];
}

export function labelField(labels, name, chosen) {
  return field(capitalised(name), select(name, labelChoices(labels[name], chosen), chosen));
}

export function whereField(labels, where) {
  const offered = ["year", "instrumentation", "format", ...labels.names].map((name) => `${name}=`);
  const attributes = { value: where, placeholder: "year=1500..1550" };
  return field("Only where", textInput("where", attributes, offered));
}

export function selectionFields(labels, { corpus, where } = {}) {
  return [labelField(labels, "corpus", corpus), whereField(labels, where)];
}

/** Return a form's values with `where` as the list that the routes take. */
export function withConditions({ where = "", ...values }) {
  return { ...values, where: where.split(";").map((condition) => condition.trim()).filter(Boolean) };
}
