// One job: its progress, its result or the files that it left out, and cancelling or retrying it.

import { addressOf, link } from "../address.js";
import { get, post } from "../api.js";
import { button, card, cardWith, figures, fill, h, heading } from "../dom.js";
import { count, counted, joined, moment } from "../format.js";
import { changer, loader } from "../loading.js";
import { announce, announceProgress, notice, problem, sentence } from "../messages.js";
import { pagedList, table } from "../tables.js";
import { evaluationOf } from "./evaluation.js";
import {
  isActive, jobName, pauseFor, progressBar, progressOf, readsScores, stateBadge,
} from "./job-state.js";

const LONG_WAIT_MS = 15_000;
const COUNTS = {
  found: "found",
  stored: "stored",
  duplicates: "already there",
  skipped: "skipped",
  failed: "failed",
};
const OMISSIONS = [
  { route: "failures", counter: "failed", label: "Failures", words: "could not be stored",
    advice: "Mend them in their folder and retry, or upload them again. No score is stored twice." },
  { route: "skipped", counter: "skipped", label: "Skipped", words: "skipped" },
];

export async function jobView({ id, signal }) {
  const [watcher, changes] = [loader(signal), changer()];
  const [summary, result] = [h("div"), h("div")];
  const lists = OMISSIONS.map((kind) => ({
    ...kind,
    ...pagedList({
      route: `jobs/${id}/${kind.route}`, name: kind.route, render: omissionList(kind), life: signal,
    }),
  }));
  let shown = {};

  function show({ job, waitsLong }) {
    if (job.state !== shown.state) {
      changes.dismiss();
      announce(joined(`Job ${id} is ${job.state}`, !isActive(job) && job.summary));
    } else if (isActive(job)) announceProgress(`Job ${id}: ${progressOf(job)[1]}`);
    fill(summary, summaryOf(job, waitsLong, act));
    fill(result, job.kind === "evaluate" && job.result && evaluationOf(job.result));
    for (const list of lists) if (job[list.counter] !== (shown[list.counter] ?? 0)) list.load();
    shown = job;
  }

  function watch() {
    const since = Date.now();
    return watcher.load({
      async ask(request) {
        const job = await get(`jobs/${id}`, {}, request);
        return { job, waitsLong: job.state === "queued" && Date.now() - since > LONG_WAIT_MS };
      },
      show,
      pause: ({ job }) => job.result == null && pauseFor([job]),
      advice: (error) => (error.status === 404 ? link("Back to the jobs", "jobs") : "The job is not lost."),
    });
  }

  const act = (action) => changes.change({ ask: () => post(`jobs/${id}/${action}`), show: watch });

  await watch();
  const omissions = lists.map((list) => list.element);
  return [heading(`Job ${id}`), watcher.status, changes.status, summary, result, omissions];
}

function summaryOf(job, waitsLong, act) {
  const mayRetry = !isActive(job) && (job.state !== "done" || job.failed > 0);
  // Both stay in their places, so that a late click on one cannot land on the other.
  const actions = (isActive(job) || mayRetry) && [
    button("Cancel", () => act("cancel"), { disabled: mayRetry }),
    button("Retry", () => act("retry"), { disabled: !mayRetry }),
  ];
  const goTo = (text, ...place) =>
    h("p", h("a.button.primary", { href: addressOf(...place), "data-key": text }, text));
  return cardWith(actions, jobName(job),
    h("p", stateBadge(job), " ", h("span.muted", joined(
      job.corpus && `corpus ${job.corpus}`,
      `started ${moment(job.created_at)}`,
      job.finished_at && `ended ${moment(job.finished_at)}`))),
    isActive(job) && progressBar(job),
    readsScores(job) && figures(Object.entries(COUNTS).map(([name, words]) => [words, count(job[name])])),
    !isActive(job) && job.summary && h("p", sentence(job.summary)),
    waitsLong && notice("No worker has taken this job yet. If none is running, start ",
      h("code", "scorestyle worker"), "; the job waits until then."),
    job.error && problem(job.error),
    job.notices.length > 0 && h("div.notice", job.notices.map((words) => h("p", sentence(words)))),
    job.corpus && job.stored + job.duplicates > 0 &&
      goTo("Browse this corpus", "corpus", { corpus: job.corpus }),
    !readsScores(job) && job.result && goTo("Compare it with the others", "models"));
}

const omissionList = ({ label, words, advice }) => ({ items, total }) => total > 0 && card(
  `${counted(total, "file")} ${words}`,
  advice && h("p.muted", advice),
  table(label, [
    { title: "File", cell: (file) => file.path },
    { title: "Reason", cell: (file) => h("span", sentence(file.reason)) },
  ], items));
