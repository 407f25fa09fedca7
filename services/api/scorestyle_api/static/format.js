// Numbers, times and names as words.

export const count = (number) => number.toLocaleString("en");

export const counted = (number, noun, plural = `${noun}s`) =>
  `${count(number)} ${number === 1 ? noun : plural}`;

export const capitalised = (text) => text.replace(/^./, (first) => first.toUpperCase());

export const joined = (...parts) => parts.flat().filter(Boolean).join(" · ");

/** A probability, rounded as the command rounds it, and never to certainty. */
export function chance(share) {
  if (share < 0.005) return "<1%";
  if (share > 0.99) return ">99%";
  return `${(100 * share).toLocaleString("en", { maximumFractionDigits: 0, roundingMode: "halfEven" })}%`;
}

export const percent = (share) => (share == null ? "–" : `${(100 * share).toFixed(1)}%`);

/** Any measure, without false precision. */
export const amount = (number) =>
  String(Math.abs(number) >= 100 ? Math.round(number) : +number.toPrecision(3));

export const range = (ends, words = amount) => ends.map((end) => words(end)).join(" to ");

/** Word a numeric answer and its interval, which gets as many decimals as the answer has. */
export function estimateOf({ label, interval }) {
  const decimals = label.split(".")[1]?.length ?? 0;
  return [`about ${label}`, `probably ${range(interval, (end) => end.toFixed(decimals))}`];
}

export const moment = (time) =>
  new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const barsOf = ({ first_bar: first, last_bar: last }) =>
  (first === last ? `Bar ${first}` : `Bars ${first}–${last}`);

export const scoreName = (score) => score.name || score.title || score.path.split("/").pop();

export const modelName = (model) => (model === "starter" ? "the starter model" : `model ${model}`);

/** Return [label, amount] pairs, largest first. An object would put labels such as "1750" first. */
export const ranked = (amounts) => Object.entries(amounts).sort((a, b) => b[1] - a[1]);
