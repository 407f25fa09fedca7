// Telling the user: errors, news, and what only screen readers need.

import { fill, h } from "./dom.js";
import { capitalised } from "./format.js";

const NEWS_MS = 8000;
const PROGRESS_PAUSE_MS = 5000;

const tray = document.getElementById("news");
const speech = document.getElementById("speech");
let newsTimer;
let spokenAt = -Infinity;

/** Make a sentence of one of the server's, which puts commands and names between backquotes. */
export function sentence(text) {
  // A file's name keeps its case.
  const opening = /^\S*[./_]\w/.test(text) ? text : capitalised(text);
  const parts = opening.replace(/(?<![.?!])$/, ".").split("`");
  return parts.map((part, i) => (i % 2 ? h("code", part) : part));
}

export const notice = (...words) => h("div.notice", h("p", words));

/** Make the notice of an error, with what to do about it. */
export function problem(message, ...advice) {
  const hasAdvice = advice.flat().some(Boolean);
  return h("div.notice.error", { role: "alert" }, h("p", sentence(message)), hasAdvice && h("p", advice));
}

/** Say for a while what has been done. It floats, so that no control moves under the pointer. */
export function tell(...news) {
  clearTimeout(newsTimer);
  fill(tray, h("div.notice.good", h("p", news)));
  newsTimer = setTimeout(() => fill(tray), NEWS_MS);
}

/** Show an error whose own view has been left, until it is dismissed. */
export function tellProblem(message, advice) {
  clearTimeout(newsTimer);
  fill(tray, problem(message, advice, " ", h("button", { onclick: () => fill(tray) }, "Dismiss")));
}

/** Have a screen reader say this. */
export function announce(text) {
  spokenAt = performance.now();
  if (speech.textContent !== text) speech.textContent = text;
}

/** As `announce`, but no more often than a listener can bear. */
export function announceProgress(text) {
  if (performance.now() - spokenAt > PROGRESS_PAUSE_MS) announce(text);
}
