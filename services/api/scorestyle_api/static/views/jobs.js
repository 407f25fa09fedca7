// Starting a job, and the list of jobs.

import { addressOf, link } from "../address.js";
import { get, post, settings, upload } from "../api.js";
import { card, fill, h, heading } from "../dom.js";
import { moment } from "../format.js";
import { changeForm, field, fileInput, select, textInput, ways } from "../forms.js";
import { tell } from "../messages.js";
import { pagedList, table } from "../tables.js";
import { isActive, jobName, pauseForPage, progressBar, stateBadge } from "./job-state.js";

export async function jobsView({ signal }) {
  const list = pagedList({ route: "jobs", render: jobList, pause: pauseForPage, life: signal });
  const [catalogue] = await Promise.all([get("catalogue", {}, { signal }), list.load()]);
  return [
    heading("Jobs", "A job stores scores, or trains on them. It goes on when you leave this page."),
    card("Add scores", jobForm(catalogue.items, signal)),
    card("All jobs", list.element),
  ];
}

/** Return the end of a task that starts a job: it opens the job, unless the user has moved on. */
export const openingJob = (life) => ({
  doing: "Starting the job…",
  advice: () => "No job was started.",
  show({ id }) {
    if (life.aborted) tell(link(`Job ${id}`, `jobs/${id}`), " has started.");
    else location.assign(addressOf(`jobs/${id}`));
  },
});

function jobList(page) {
  if (!page.total) return h("p.muted", "No job has run yet. Choose some files above to start one.");
  const outcomeOf = (job) => job.error ?? (job.summary || job.notices.join("; "));
  return table("Jobs", [
    { title: "Job", cell: (job) => link(`${job.id}. ${jobName(job)}`, `jobs/${job.id}`) },
    { title: "Corpus", cell: (job) => job.corpus },
    { title: "State", cell: stateBadge },
    { title: "Progress", cell: (job) => (isActive(job) ? progressBar(job) : outcomeOf(job)) },
    { title: "Started", cell: (job) => h("time", moment(job.created_at)) },
  ], page.items);
}

function jobForm(collections, life) {
  const forces = settings.instrumentations.map((name) => [name, name.replaceAll("-", " ")]);
  const ask = ({ way, ...values }, request) =>
    (values.source ? post("jobs", values) : upload("jobs", values, request));
  return changeForm("", { ...openingJob(life), ask },
    ways("Where the scores come from", {
      "From my files": [
        field("Scores or archives", fileInput("file", { multiple: true, required: true }),
          `Up to ${settings.maxUploadMb} MiB; zip a folder first.`),
        field("Labels (optional)", fileInput("labels"),
          "A CSV table: path, then composer, period or your own columns."),
      ],
      "From a public collection": catalogueChoice(collections),
      "From a folder or URL": field("Folder or URL", textInput("source", { required: true }),
        "It must be within the server's SCORESTYLE_ALLOWED_FOLDERS or SCORESTYLE_ALLOWED_HOSTS."),
    }),
    h("div.row",
      field("Corpus (optional)", textInput("corpus", { maxlength: 200 }),
        "By default it is named after the source."),
      field("Keep only", select("instrumentation", [["", "Every instrumentation"], ...forces]))),
    h("button.primary", "Start the job"));
}

function catalogueChoice(collections) {
  const about = h("p.muted");
  const choice = select("source", collections.map(({ name }) => [name, name]));
  const describe = () => {
    const { description, terms } = collections[choice.selectedIndex] ?? {};
    fill(about, h("b", description), h("br"), terms);
  };
  choice.addEventListener("change", describe);
  describe();
  return [field("Collection", choice), about];
}
