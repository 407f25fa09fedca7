// A job's name, state and progress in words.

import { badge, h } from "../dom.js";
import { count } from "../format.js";

const WATCH_MS = 1000;
const IDLE_MS = 5000;
const VERBS = { train: "Train ", evaluate: "Evaluate " };
const TONES = { running: "busy", done: "good", failed: "bad" };

export const isActive = (job) => job.state === "queued" || job.state === "running";

/** How long to wait before asking about these jobs again. Anybody may start or retry one. */
export const pauseFor = (jobs) => (jobs.some(isActive) ? WATCH_MS : IDLE_MS);

export const pauseForPage = (page) => pauseFor(page.items);

export const readsScores = (job) => !(job.kind in VERBS);

export const jobName = (job) => `${VERBS[job.kind] ?? ""}${job.description}`;

/** Green only if nothing went wrong, and something came of it. */
export function stateBadge(job) {
  if (job.state !== "done") return badge(job.state, TONES[job.state]);
  if (job.failed) return badge("done, with failures", "doubtful");
  const isInVain = job.kind === "ingest" && !job.stored && !job.duplicates;
  return isInVain ? badge("done, nothing stored", "doubtful") : badge("done", "good");
}

/** Return how far a job has come, from 0 to 1 or else null, and the same in words. */
export function progressOf(job) {
  if (job.progress != null) return [job.progress, `${Math.floor(100 * job.progress)}%`];
  if (!job.found) return [null, ""];
  const done = job.found - job.pending;
  const words = `${count(done)} of ${count(job.found)}`;
  return job.listed ? [done / job.found, words] : [null, `${words} so far`];
}

export function progressBar(job) {
  const [value, words] = progressOf(job);
  return h("span.progress", h("progress", { "aria-label": `Job ${job.id}`, value }), h("span", words));
}
