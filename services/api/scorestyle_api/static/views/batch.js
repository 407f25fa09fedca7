// The answers for several scores, after the files that got none.

import { link } from "../address.js";
import { card, h } from "../dom.js";
import { capitalised, counted } from "../format.js";
import { sentence } from "../messages.js";
import { table } from "../tables.js";
import { briefly } from "./prediction.js";

const MAX_OPEN_ROWS = 5;

export function batchOf({ results, skipped }, model) {
  const classified = results.filter((row) => row.predictions);
  const failed = results.filter((row) => row.error).map(({ file, error }) => ({ file, reason: error }));
  const file = { title: "File", cell: (row) => link(row.file, "answer", { file: row.file, model }) };
  const targets = Object.keys(classified[0]?.predictions ?? {}).map((target) => ({
    title: capitalised(target),
    cell: (row) => answerCell(target, row.predictions[target]),
  }));
  return card(`${counted(classified.length, "score")} classified`,
    omissions(".error", "could not be read", "Unread files", failed),
    omissions("", "skipped", "Skipped files", skipped),
    classified.length > 0 && [
      h("p.muted", "Open a file to see the reasons."),
      table("Classified scores", [file, ...targets], classified),
    ]);
}

function answerCell(target, prediction) {
  const [answer, qualifier, badges] = briefly(target, prediction);
  return h("div", answer, h("span.muted", ` · ${qualifier}`), " ", badges,
    !prediction.confident && h("small", prediction.doubts.join(" ")));
}

function omissions(tone, words, label, rows) {
  return rows.length > 0 && h(`details.notice${tone}`, { open: rows.length <= MAX_OPEN_ROWS },
    h("summary", `${counted(rows.length, "file")} ${words}`),
    table(label, [
      { title: "File", cell: (row) => row.file },
      { title: "Reason", cell: (row) => h("span", sentence(row.reason)) },
    ], rows));
}
