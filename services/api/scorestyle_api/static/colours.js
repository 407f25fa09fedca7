// One colour for each period wherever it appears; other labels are coloured by rank.

import { settings } from "./api.js";

export const ACCENT = "#27496d";
export const MUTED = "#655f54";
export const OTHERS = "#aaa498";

const PERIODS = new Map(settings.periodColours);
const BY_RANK = [
  ACCENT, "#d9772b", "#1b9577", "#b8478f", "#5aa7dc", "#8c9a22", "#8465b3", "#7a5c3e", "#c23b32",
  "#e0b92d",
];
const GOLDEN_ANGLE = 137.508; // keeps the hues of any run of ranks far apart

/**
 * Give colours to the first few of these labels; the rest get none. A label's colour follows from
 * its place in `all`, so that it is the same in every part of that list.
 */
export function palette(labels, all = labels) {
  if (all.every((label) => PERIODS.has(label))) {
    return new Map([...PERIODS].filter(([period]) => labels.includes(period)));
  }
  const colourAt = (rank) =>
    BY_RANK[rank] ?? `hsl(${(rank * GOLDEN_ANGLE) % 360} 62% ${34 + 11 * (rank % 3)}%)`;
  return new Map(labels.slice(0, BY_RANK.length).map((label) => [label, colourAt(all.indexOf(label))]));
}
