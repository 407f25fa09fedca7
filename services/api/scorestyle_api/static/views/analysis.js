// All that is said of one score: each model's answer, what sets it apart, and its neighbours.

import { link } from "../address.js";
import { badge, card, fill, h } from "../dom.js";
import { capitalised, counted, joined, scoreName } from "../format.js";
import { table } from "../tables.js";
import { briefly, predictionPanel } from "./prediction.js";
import { SCORE_COLUMNS } from "./score-columns.js";
import { verificationCard } from "./verification.js";

/**
 * `score` is as in notation.js. The answer for `target` is shown first, and `onChoice` is told of
 * any other. `controls` go beside the title, and `more` under the answers.
 */
export function analysisOf({ analysis, score, life, titleTag = "h1", target, onChoice, controls, more }) {
  const targets = Object.keys(analysis.predictions);
  const panel = h("div", { role: "tabpanel", id: "verdict" });
  const panels = new Map();
  const tabs = targets.map((each) => tab(each, analysis.predictions[each], () => choose(each)));

  function show(chosen) {
    tabs.forEach((each, i) => {
      each.ariaSelected = String(targets[i] === chosen);
      each.tabIndex = targets[i] === chosen ? 0 : -1;
    });
    panel.ariaLabel = capitalised(chosen);
    if (!panels.has(chosen)) panels.set(chosen, predictionPanel({ target: chosen, analysis, score, life }));
    fill(panel, panels.get(chosen));
  }

  function choose(chosen) {
    show(chosen);
    onChoice?.(chosen);
  }

  function onkeydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = (tabs.indexOf(event.target) + step + tabs.length) % tabs.length;
    choose(targets[next]);
    tabs[next].focus();
  }

  show(targets.includes(target) ? target : targets[0]);
  return h("article.analysis",
    h("header",
      h("div", h(`${titleTag}.title`, titleOf(analysis)), h("p.muted", factsOf(analysis))),
      controls && h("div.actions", controls)),
    h("div.verdicts", { role: "tablist", "aria-label": "Questions", onkeydown }, tabs),
    panel,
    more,
    card("Nearest in style", neighbourTable(analysis)),
    verificationCard(score, (analysis.score ?? analysis).composer, life));
}

export const titleOf = ({ score, title, file }) => scoreName(score ?? { title, path: file });

function factsOf(analysis) {
  const { score, file, composer, roll } = analysis;
  const labels = score && [score.composer, score.period, score.year].filter(Boolean).join(", ");
  return joined(
    file !== titleOf(analysis) && file,
    score && `corpus ${score.corpus}`,
    counted(roll.midi.length, "note"),
    counted(roll.bar_count, "bar"),
    score ? labels && `labelled ${labels}` : composer && `its header names ${composer}`);
}

function tab(target, prediction, onclick) {
  const [answer, qualifier, badges] = briefly(target, prediction);
  return h("button.verdict", { role: "tab", "aria-controls": "verdict", onclick },
    h("span.eyebrow", capitalised(target)),
    h("strong", answer),
    h("span.qualified", h("span", qualifier), h("span", badges)));
}

function neighbourTable({ neighbours }) {
  if (!neighbours.length) {
    return h("p.muted", "No other scores are stored yet. ",
      link("Add some", "jobs"), " to see which ones this score resembles.");
  }
  const [name, ...labels] = SCORE_COLUMNS;
  return [
    table("Nearest scores", [
      { ...name, cell: (row) => name.cell(row, row.duplicate && badge("same piece", "busy")) },
      ...labels,
      { title: "Distance", numeric: true, cell: (row) => row.distance.toFixed(2) },
    ], neighbours),
    h("p.muted", "Distance is 0 for the same notes, and about 1.3 for two scores drawn at random."),
  ];
}
