// The columns with which every table of stored scores starts.

import { link } from "../address.js";
import { h } from "../dom.js";
import { joined, scoreName } from "../format.js";

export const scoreLink = (score) => link(scoreName(score), `scores/${score.id}`);

export const SCORE_COLUMNS = [
  {
    title: "Score",
    cell: (score, mark) => [scoreLink(score), " ", mark, h("small", joined(score.corpus, score.path))],
  },
  {
    title: "Composer",
    cell: (score) => score.composer ?? (score.label_note && h("small", score.label_note)),
  },
  {
    title: "Period",
    cell: ({ period, year }) => (period || year) && h("div", period, year && h("small", year)),
  },
];
