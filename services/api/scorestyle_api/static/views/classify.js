// Dropping scores: one gets the full analysis, several get a table that leads to each one's.

import { link } from "../address.js";
import { Failure, upload } from "../api.js";
import { empty, fill, focusByKey, h, heading } from "../dom.js";
import { capitalised, counted, modelName } from "../format.js";
import { loader } from "../loading.js";
import { announce, notice } from "../messages.js";
import { analysisOf, titleOf } from "./analysis.js";
import { batchOf } from "./batch.js";
import { scoreAmong, uploadedScore } from "./notation.js";

const FORMATS = "MusicXML, MuseScore, Humdrum kern, MIDI, ABC, MEI or MuseData";

// These outlast a visit, so that an upload goes on, and Back returns to the answer.
const answers = loader();
const result = h("div.result");
let batchFiles = [];

export function classifyView({ query: { model }, signal }) {
  const input = h("input.unseen", {
    type: "file",
    multiple: true,
    onchange() {
      classify([...input.files], model);
      input.value = "";
    },
  });
  const zone = h("label.drop", input,
    h("strong", "Drop a score here, or ", h("u", "choose a file")),
    h("span", `${FORMATS}. Several files or an archive give a table. Nothing is stored.`));

  addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  }, { signal });
  addEventListener("dragleave", () => zone.classList.remove("over"), { signal });
  addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const { files, items } = event.dataTransfer;
    classify([...files], model, [...items].some((item) => item.webkitGetAsEntry()?.isDirectory));
  }, { signal });

  return h("div.classify",
    h("div.intro", heading("When was it written, and by whom?",
      "scorestyle judges a score by its notes alone, and shows what led it to the answer.")),
    model && notice(`${capitalised(modelName(model))} answers for the files that you give here. `,
      link("Return to the models in use", "")),
    zone, answers.status, result,
    h("p.muted.hint", "No file at hand? Every score in the ", link("corpus", "corpus"),
      " opens with the same analysis."));
}

/** The analysis of one row of the table. */
export async function answerView({ query, signal }) {
  const score = scoreAmong(batchFiles, query.file ?? "");
  if (!score) return empty("The page no longer has this file", link("Drop it again", ""));
  const analysis = await score("analysis", { model: query.model }, { signal });
  document.title = `${titleOf(analysis)} · scorestyle`;
  const controls = link("Back to the table", "", { model: query.model });
  return analysisOf({ analysis, score, life: signal, controls });
}

function classify(files, model, hasFolder = false) {
  if (!files.length) return;
  const what = files.length > 1 ? counted(files.length, "file") : files[0].name;
  fill(result);
  answers.load({
    doing: `Reading ${what}…`,
    costly: true,
    ask(request) {
      if (hasFolder) throw new Failure("a folder cannot be dropped. Drop its files, or zip it");
      return answerFor(files, model, request);
    },
    show({ analysis, batch }, life) {
      batchFiles = files;
      const score = uploadedScore(files[0]);
      fill(result, batch ? batchOf(batch, model) : analysisOf({ analysis, score, life, titleTag: "h2" }));
      announce(`The answer for ${what} is ready.`);
      focusByKey(result);
    },
    advice: () => `${what} could not be classified.`,
  });
}

async function answerFor(file, model, request) {
  if (file.length === 1) {
    try {
      return { analysis: await upload("analysis", { file, model }, request) };
    } catch (error) {
      if (!error.answer?.several) throw error;
    }
  }
  return { batch: await upload("classify/batch", { file, model }, request) };
}
