// The model that answers for each target, the others beside it, and how to get more.

import { link } from "../address.js";
import { get, upload } from "../api.js";
import { button, card, fill, h, heading } from "../dom.js";
import { amount, moment, percent } from "../format.js";
import { askFirst, field, fileInput } from "../forms.js";
import { loader } from "../loading.js";
import { tell } from "../messages.js";
import { pagedList, table } from "../tables.js";
import { isNumeric, protocolOf } from "./evaluation.js";
import { pauseForPage, stateBadge } from "./job-state.js";
import { targetCard } from "./target.js";
import { trainingForm } from "./training.js";

const REFRESH_MS = 5000; // the scheduler may publish at any time
const MAX_PAGE_SIZE = 1000;

export async function modelsView({ signal }) {
  const { status, load } = loader(signal);
  const content = h("div.models");
  const cards = new Map();
  const evaluations = pagedList({
    route: "jobs", render: evaluationList, pause: pauseForPage, life: signal,
  });

  function show({ targets, models }) {
    const states = new Map(targets.map((each) => [each.target, each]));
    for (const { target } of models) if (!states.has(target)) states.set(target, { target });
    fill(content, [...states].map(([target, state]) => {
      if (!cards.has(target)) cards.set(target, targetCard(target, refresh));
      return cards.get(target)(state, models.filter((model) => model.target === target));
    }));
  }

  const refresh = () => load({ ask: getModels, show, pause: () => REFRESH_MS });
  const [labels, recipes] = await Promise.all([
    get("labels", {}, { signal }), get("recipes", {}, { signal }),
    refresh(), evaluations.load({ kind: "evaluate" }),
  ]);
  return [
    heading("Models", "One model answers each question. Publishing another takes effect at once."),
    h("details.card.opener",
      h("summary", "Train or evaluate a model"),
      Object.keys(labels.corpus).length
        ? trainingForm(labels, recipes, signal)
        : h("p", "There is nothing to learn from yet. ", link("Add labelled scores", "jobs"), " first.")),
    status,
    content,
    h("p.muted", "Models are measured on works that were held out of training; balanced accuracy " +
      "counts each class equally. Models of different scores sat different tests."),
    evaluations.element,
    h("p", button("Import a model file…", () => importModel(refresh))),
  ];
}

async function getModels(request) {
  const [targets, models] = await Promise.all([get("targets", {}, request), allModels(request)]);
  return { targets: targets.items, models };
}

async function allModels(request) {
  const models = [];
  for (let page; !page || page.next;) {
    page = await get("models", { limit: MAX_PAGE_SIZE, offset: models.length }, request);
    models.push(...page.items);
  }
  return models;
}

function evaluationList({ items }) {
  const resultOf = (result) => (isNumeric(result)
    ? `mean error ${amount(result.mean_error)}`
    : `${percent(result.accuracy)}, balanced ${percent(result.balanced_accuracy)}`);
  return items.length > 0 && card("Evaluations", table("Evaluations", [
    { title: "Target", cell: (job) => link(job.description, `jobs/${job.id}`) },
    { title: "Corpus", cell: (job) => job.corpus ?? "all" },
    { title: "Test", cell: (job) => job.result && protocolOf(job.result) },
    { title: "Result", cell: (job) => (job.result ? resultOf(job.result) : stateBadge(job)) },
    { title: "Started", cell: (job) => h("time", moment(job.created_at)) },
  ], items));
}

function importModel(refresh) {
  askFirst("Import a model", {
    verb: "Import",
    doing: "Importing…",
    ask: (values, request) => upload("models/import", values, request),
    show({ id, target }) {
      tell(`It is stored as model ${id} for ${target}, and not yet published.`);
      return refresh();
    },
  }, field("Model file", fileInput("file", { required: true }),
    "One that a colleague exported. No code in it is run."));
}
