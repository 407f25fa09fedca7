// Shows the view that the address names, as in #/corpus?period=Baroque or #/jobs/3.

import { changeEntry, goToPlace, link, readAddress } from "./address.js";
import { empty, fill, h } from "./dom.js";
import { loader } from "./loading.js";
import { answerView, classifyView } from "./views/classify.js";
import { corpusView } from "./views/corpus.js";
import { findView } from "./views/find.js";
import { jobView } from "./views/job.js";
import { jobsView } from "./views/jobs.js";
import { modelsView } from "./views/models.js";
import { scoreView } from "./views/score.js";
import { verifyView } from "./views/verify.js";

// A view is given {id, query, signal}, and resolves to its content. The signal tells that it was left.
const ROUTES = [
  [/^$/, "classify", classifyView],
  [/^answer$/, "classify", answerView],
  [/^verify$/, "verify", verifyView],
  [/^find$/, "find", findView],
  [/^corpus$/, "corpus", corpusView],
  [/^scores\/(\d+)$/, "corpus", scoreView],
  [/^jobs$/, "jobs", jobsView],
  [/^jobs\/(\d+)$/, "jobs", jobView],
  [/^models$/, "models", modelsView],
];
const lostView = () => empty("There is no such page", link("Classify a score", ""));

const main = document.getElementById("main");
const content = h("div");
const views = loader();
main.replaceChildren(views.status, content);

function openView(event) {
  const place = changeEntry();
  const { path, query } = readAddress();
  const [pattern, section, view] = ROUTES.find(([each]) => each.test(path)) ?? [/$/, "", lostView];
  for (const each of document.querySelectorAll("[data-section]")) {
    each.ariaCurrent = each.dataset.section === section ? "page" : null;
  }
  fill(content);
  views.load({
    ask: ({ signal }) => build(view, { id: path.match(pattern)[1], query }, signal),
    show(shown) {
      fill(content, shown);
      if (event) goToPlace(main, place);
    },
    advice: (error) => error.status === 404 && link(`Back to the ${section}`, section),
  });
}

/** A view that fails half built must stop what it has started, as it may be built again. */
async function build(view, address, life) {
  const visit = new AbortController();
  life.addEventListener("abort", () => visit.abort());
  try {
    return await view({ ...address, signal: visit.signal });
  } catch (error) {
    visit.abort();
    throw error;
  }
}

// The second click of a double click would land on whatever the first one put there.
// Buttons that only step through something say so.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button:not([data-steps]), .button")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

// The fragment names the view, so the skip link must not change it.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  main.focus();
});
addEventListener("hashchange", openView);
openView();
