// A column for each passage. Choosing one shows its bars in notation.

import { h, swatch } from "../dom.js";
import { barsOf } from "../format.js";
import { notation } from "./notation.js";

/**
 * Each column is {passage, score, summary, content}. `below` goes under them and scrolls with
 * them, when there are too many for the window.
 */
export function passageColumns(columns, life, below = null) {
  const panel = notation(life);
  const wordsFor = ({ passage, summary }) => `${barsOf(passage)}: ${summary}`;
  const buttons = columns.map((column, i) => h("button", {
    type: "button",
    title: wordsFor(column),
    "aria-label": wordsFor(column),
    tabindex: i ? -1 : 0,
    onclick: () => choose(i),
  }, column.content));

  function choose(chosen) {
    buttons.forEach((each, i) => {
      each.ariaPressed = String(i === chosen);
      each.tabIndex = i === chosen ? 0 : -1;
    });
    const { score, passage: { start, end, last_bar: lastBar } } = columns[chosen];
    panel.show({ score, bars: { start, end }, lastBar, words: h("b", wordsFor(columns[chosen])) });
  }

  function onkeydown(event) {
    const next = buttons[buttons.indexOf(event.target) + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  }

  return h("div.timeline",
    h("div.scroller", h("div",
      h("div.passages", { role: "toolbar", "aria-label": "Passages", onkeydown }, buttons),
      below)),
    panel.element);
}

/** Make the key to [words, colour] pairs. */
export const colourKey = (pairs) =>
  h("ul.legend", pairs.map(([words, colour]) => h("li", swatch(colour), words)));
