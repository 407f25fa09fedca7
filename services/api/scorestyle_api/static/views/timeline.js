// A model's answer for each passage, above the piano roll of the same bars.

import { ACCENT, OTHERS } from "../colours.js";
import { extent, h } from "../dom.js";
import { chance, estimateOf, joined, ranked } from "../format.js";
import { colourKey, passageColumns } from "./passages.js";
import { pianoRoll } from "./piano-roll.js";

const NOTABLE = 0.05; // a smaller probability is drawn, but not named

export function timelineOf({ passages, roll, colours, score, life }) {
  if (!passages.length) return h("p.muted", "The score has no pitched notes.");
  const isNumeric = passages[0].interval != null;
  const columnOf = isNumeric ? estimateColumn(passages) : probabilityColumn(colours);
  const columns = passages.map((passage) => ({ passage, score, ...columnOf(passage) }));
  const colourOf = (passage) => (isNumeric ? ACCENT : colours.get(passage.label) ?? OTHERS);
  const what = isNumeric ? "the estimate and its interval" : "the probabilities";
  return [
    !isNumeric && legend(passages, colours),
    passageColumns(columns, life, pianoRoll(roll, passages, colourOf)),
    h("p.muted", passages.length > 1
      ? `Each column shows ${what} for its bars alone, which is less sure than the answer for the ` +
        "whole. Choose one to see its bars."
      : "The score is too short to be judged in several passages. Choose the column to see its bars."),
  ];
}

function legend(passages, colours) {
  const isSeen = (label) => passages.some(({ probabilities }) => probabilities[label] >= NOTABLE);
  const entries = [...colours].filter(([label]) => isSeen(label));
  const hasOthers = Object.keys(passages[0].probabilities).length > colours.size;
  return colourKey(hasOthers ? [...entries, ["Others", OTHERS]] : entries);
}

const probabilityColumn = (colours) => ({ probabilities }) => {
  const likely = ranked(probabilities).filter(([, share], i) => !i || share >= NOTABLE);
  const band = ([label, background]) =>
    h("span", { style: { height: `${100 * probabilities[label]}%`, background } });
  return {
    summary: joined(likely.slice(0, 3).map(([label, share]) => `${label} ${chance(share)}`)),
    content: h("span.bands", { style: { background: OTHERS } }, [...colours].map(band)),
  };
};

function estimateColumn(passages) {
  const [least, most] = extent(passages.flatMap((passage) => passage.interval));
  const height = (value) => (100 * (value - least)) / (most - least || 1);
  return ({ label, value, interval, interval: [low, high] }) => ({
    summary: estimateOf({ label, interval }).join(", "),
    content: [
      h("span.track",
        h("span.interval", { style: { bottom: `${height(low)}%`, top: `${100 - height(high)}%` } }),
        h("span.estimate", { style: { bottom: `${height(value)}%` } })),
      h("small", label),
    ],
  });
}
