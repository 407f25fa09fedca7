// The models of one target, and the choice of the one that answers.

import { link } from "../address.js";
import { post, remove, urlOf } from "../api.js";
import { badge, button, cardWith, h, meter } from "../dom.js";
import { amount, capitalised, count, counted, joined, modelName, moment, percent } from "../format.js";
import { askFirst } from "../forms.js";
import { changer } from "../loading.js";
import { tell } from "../messages.js";
import { table } from "../tables.js";

const MAX_OPEN_ROWS = 6;

/** Return the function that makes a target's card from its entry in `targets` and its models. */
export function targetCard(target, refresh) {
  const { status, change } = changer();
  let showsAll = false;

  // Each request names the model that the user saw in use, and is refused if that has changed.
  const choose = (ask, news = answeringNews) => change({
    ask: () => ask().catch(async (error) => {
      if (error.status === 409) await refresh();
      throw error;
    }),
    async show(answer) {
      await refresh();
      tell(news(answer));
    },
  });

  function answeringNews({ id, published, starter }) {
    const model = id ?? published?.id ?? (starter && "starter");
    return `${capitalised(model ? modelName(model) : "no model")} now answers for ${target}.`;
  }

  return ({ published, starter, pinned }, models) => {
    const answering = published?.is_usable ? published.id : starter && "starter";
    const withdrawal = { target, model: published?.id ?? null };
    const action = (text, object, ask, { news, key = `${text} ${object}` } = {}) =>
      button(text, () => choose(ask, news), { "aria-label": `${text} ${object}`, "data-key": key });

    // Rows keep their order and a button never takes another's place, so a late click does no harm.
    function choiceOf({ id, is_usable: isUsable }) {
      const key = `${target} ${id}`;
      const useStarter = () => post("models/starter", withdrawal);
      const replaces = published?.id ?? "starter";
      const publish = () => post(`models/${id}/publish`, undefined, { replaces });
      if (id === answering) return h("span", { tabindex: -1, "data-key": key }, badge("in use", "good"));
      if (id === "starter") return action("Use", `the starter for ${target}`, useStarter, { key });
      return isUsable && action("Publish", `model ${id}`, publish, { key });
    }

    const all = [...models, ...(starter ? [{ ...starter, id: "starter" }] : [])];
    const isShown = ({ id }, i) => showsAll || i < MAX_OPEN_ROWS || [published?.id, "starter"].includes(id);
    const rows = all.filter(isShown);
    const controls = published && action("Roll back", target, () => post("models/rollback", withdrawal));
    return cardWith(controls, capitalised(target),
      status,
      table(`Models for ${target}`, [
        { title: "Model", cell: (model) => nameOf(model, refresh) },
        { title: "Learned from", cell: materialOf },
        ...(all.some((model) => model.classes?.length) ? CLASS_MEASURES : NUMBER_MEASURES),
        { title: "Choice", cell: choiceOf },
      ], rows),
      rows.length < all.length && h("p", button(`Show all ${all.length} models`, () => {
        showsAll = true;
        refresh();
      })),
      pinned && h("p.muted", badge("pinned"), " You chose what answers, so the scheduler changes nothing. ",
        action("Release", target, () => post("models/release", { target }),
          { news: () => `The scheduler may again publish a model for ${target} that proves itself.` })),
      starter && starterCard(starter));
  };
}

const untested = () => h("span.muted", "not tested");

function gauge(share, testedScores) {
  if (share == null) return untested();
  return h("div.gauge", percent(share), meter(share),
    testedScores > 0 && h("small", `on ${counted(testedScores, "score")}`));
}

function errorOf({ mean_error: error, baseline_error: baseline }) {
  if (error == null) return untested();
  return h("div", amount(error),
    baseline != null && h("small", `always giving the median: ${amount(baseline)}`));
}

const CLASS_MEASURES = [
  { title: "Accuracy", cell: (model) => gauge(model.accuracy, model.tested_scores) },
  { title: "Balanced", cell: (model) => gauge(model.balanced_accuracy) },
];
const NUMBER_MEASURES = [
  { title: "Mean error", cell: errorOf },
  { title: "Interval holds", cell: (model) => gauge(model.coverage, model.tested_scores) },
];

function nameOf(model, refresh) {
  const { id, state, is_usable: isUsable } = model;
  if (id === "starter") return [h("b", "Starter"), h("small", "comes with scorestyle")];
  return [
    h("b", `Model ${id} `),
    !isUsable && badge("outdated", "doubtful"),
    isUsable && state !== "published" && badge(state, state === "rejected" && "bad"),
    h("small", joined(model.recipe, moment(model.created_at))),
    model.note && h("small", model.note),
    model.automatic && h("small", "The starter still answers for music outside its repertoire."),
    h("small.actions",
      isUsable && link("Try it", "", { model: id }),
      h("a", { href: urlOf(`models/${id}/export`), download: true }, "Export"),
      state !== "published" &&
        button("Delete…", () => deleteModel(id, refresh),
          { class: "plain", "aria-label": `Delete model ${id}` })),
  ];
}

function deleteModel(id, refresh) {
  askFirst(`Delete model ${id}?`, {
    verb: "Delete",
    destroys: true,
    ask: () => remove(`models/${id}`),
    show() {
      tell(`Model ${id} is deleted.`);
      return refresh();
    },
  }, h("p", "This cannot be undone. Its scores stay."));
}

function materialOf({ id, scores, corpus, selection, classes = [] }) {
  const origin = id === "starter" || !selection ? "" : ` of ${corpus ?? "all corpora"}`;
  const conditions = (selection?.where ?? []).map((condition) => [condition].flat().join("="));
  return h("div", counted(scores, "score"), origin,
    conditions.length > 0 && h("small", `where ${conditions.join("; ")}`),
    classes.length > 0 && h("details.muted",
      h("summary", `${count(classes.length)} classes`), classes.join("; ")));
}

function starterCard(starter) {
  const words = (value) => (Array.isArray(value) ? value.map((line) => h("p", line)) : value);
  const isProse = ([name, value]) =>
    !["target", "classes"].includes(name) && [value].flat().every((part) => typeof part === "string");
  return h("details.starter",
    h("summary", "The starter model's data, terms and limits"),
    h("dl.fields", Object.entries(starter).filter(isProse).map(([name, value]) =>
      [h("dt", capitalised(name.replaceAll("_", " "))), h("dd", words(value))])));
}
