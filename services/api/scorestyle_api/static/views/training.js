// The form that starts a training or an evaluation.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { capitalised } from "../format.js";
import { changeForm, checkbox, field, select, textInput, ways } from "../forms.js";
import { openingJob } from "./jobs.js";
import { selectionFields, withConditions } from "./selecting.js";

const TARGETS = ["period", "composer", "year"];
const GROUPINGS = ["composer", "period", "corpus", "instrumentation", "format"];

const asPairs = (names) => [...new Set(names)].map((name) => [name, name]);

/** `labels` and `recipes` are the answers of those routes. */
export function trainingForm(labels, recipes, life) {
  const groupings = [...GROUPINGS, ...labels.names];
  const recipe = recipeChoice(recipes);

  function ask({ target, corpus, where, publish, split, by, skipsThin }) {
    const plan = { ...withConditions({ target, corpus, where }), ...recipe.read() };
    if (!split) return post("models/train", { ...plan, publish });
    return post("models/evaluate", { ...plan, split, by: by ? [by] : [], skip_thin: skipsThin });
  }

  return changeForm("", { ...openingJob(life), ask },
    h("div.row.four",
      field("Label to learn", textInput("target", { required: true, placeholder: "composer" },
        [...TARGETS, ...labels.names])),
      selectionFields(labels),
      recipe.field),
    recipe.settings,
    ways("What to do", {
      "Train a model": checkbox("Publish it at once, before comparing it", "publish"),
      "Evaluate by cross-validation": [
        field("Hold out by", select("split", asPairs(["work", "score", ...groupings]))),
        field("Break down by", select("by", [["", "Nothing more"], ...asPairs(groupings)])),
        checkbox("Leave out classes that are too small to test", "skipsThin", true),
      ],
    }),
    h("button.primary", "Start the job"));
}

/** Return a field for the recipe, the fields of its settings, and a function that reads them all. */
function recipeChoice({ items, families }) {
  const choice = select("recipe", asPairs(items.map((each) => each.name)), "default");
  const settings = h("div");

  function showSettings() {
    const { options, takes_families: takesFamilies } = items[choice.selectedIndex];
    const fields = Object.entries(options)
      .map(([name, values]) => field(capitalised(name), select(name, asPairs(values))));
    fill(settings,
      fields.length > 0 && h("div.row.four", fields),
      takesFamilies && h("fieldset.actions",
        h("legend", "Families of features"), families.map((name) => checkbox(name, name))));
  }

  function read() {
    const chosen = [...settings.querySelectorAll("select")].map(({ name, value }) => `${name}=${value}`);
    const family = [...settings.querySelectorAll("input:checked")].map((box) => box.name);
    return { recipe: `${choice.value}:${chosen.join()}`, family };
  }

  choice.addEventListener("change", showSettings);
  showSettings();
  return { field: field("Recipe", choice), settings, read };
}
