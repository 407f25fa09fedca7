// Bars of a score in staff notation, and a list of things to see in them.

import { get, upload } from "../api.js";
import { button, fill, h, reveal } from "../dom.js";
import { barsOf, count } from "../format.js";
import { loader } from "../loading.js";

const WIDTHS = [300, 1200]; // pixels

// A score, stored or not, is a function that asks one of the routes about it.
export const storedScore = (id) => (route, fields, request) =>
  get(`scores/${id}/${route}`, fields, request);

/** `member` names one score of an archive or a book. */
export const uploadedScore = (file, member) => (route, fields, request) =>
  upload(route, { ...fields, file, member }, request);

/** Return the score of these files that an answer calls by this name. */
export function scoreAmong(files, name) {
  const whole = files.find((file) => file.name === name);
  const holder = files.find((file) => name.startsWith(file.name) && /[/#]/.test(name[file.name.length]));
  return whole ? uploadedScore(whole) : holder && uploadedScore(holder, name);
}

/**
 * Make a panel whose `show` engraves `bars`, which are the fields of the route `excerpt`.
 * It says so if the excerpt stops before `lastBar`.
 */
export function notation(life) {
  const { status, load } = loader(life);
  const caption = h("div.caption", { "aria-live": "polite" });
  const sheet = h("div.sheet.replaced");
  const element = h("div.notation", { hidden: true }, caption, status, sheet);

  function show({ score, bars, lastBar, words, isAsked = true }) {
    element.hidden = false;
    fill(caption, words);
    if (isAsked) reveal(element);
    return load({
      async ask(request) {
        const width = await widthOf(element);
        const excerpt = await score("excerpt", { ...bars, width }, request);
        const isCut = excerpt.last_bar < lastBar;
        return [isCut && h("p.muted", `${barsOf(excerpt)} are shown.`), await imageOf(excerpt, bars)];
      },
      show(engraving) {
        fill(sheet, engraving);
        if (isAsked) reveal(element);
      },
    });
  }

  return { element, show };
}

/**
 * List choices of {words, score, places}, beside the notation of the chosen one. A place is
 * {bar, staff, notes}. A choice may have a `title` for its caption, and a `total` that also counts
 * the places that are not given.
 */
export function evidence(label, choices, life) {
  const panel = notation(life);
  const items = choices.map((choice, i) => (choice.places.length
    ? button(choice.words, () => choose(i), { class: "choice", "data-key": `${label} ${i}` })
    : h("div.choice", choice.words)));

  function choose(chosen, isAsked = true) {
    const { score, places, total = places.length, title } = choices[chosen];
    items.forEach((item, i) => item.matches("button") && (item.ariaPressed = String(i === chosen)));
    items[chosen].after(panel.element);

    function showPlace(at, isAsked) {
      const { bar, staff, notes } = places[at];
      const step = (text, by) =>
        button(text, () => showPlace((at + by + places.length) % places.length, true),
          { "aria-label": `${text} place`, "data-steps": true });
      const among = total > places.length ? `${places.length} (${count(total)} in all)` : total;
      const words = [
        h("span", title && [title, " · "], h("b", `Bar ${bar}, staff ${staff}`),
          total > 1 && h("span.muted", ` · ${at + 1} of ${among}`)),
        places.length > 1 && h("span.actions", step("Previous", -1), step("Next", 1)),
      ];
      panel.show({ score, bars: { notes: notes.join() }, words, isAsked });
    }

    showPlace(0, isAsked);
  }

  const style = { gridTemplateRows: `repeat(${items.length}, auto) 1fr` };
  const element = h("div.evidence", { role: "group", "aria-label": label, style }, items);
  const first = choices.findIndex((choice) => choice.places.length);
  if (first >= 0) choose(first, false);
  return element;
}

/** Resolve once the element is on the page. */
function widthOf(element) {
  return new Promise((resolve) => {
    const observer = new ResizeObserver(() => {
      if (!element.clientWidth) return;
      observer.disconnect();
      resolve(Math.min(Math.max(element.clientWidth, WIDTHS[0]), WIDTHS[1]));
    });
    observer.observe(element);
  });
}

/** As an image, an excerpt can run nothing, whatever words its score has. */
async function imageOf(excerpt, { notes }) {
  const image = h("img", {
    src: `data:image/svg+xml,${encodeURIComponent(excerpt.svg)}`,
    alt: `${barsOf(excerpt)} in staff notation${notes ? ", with the notes in question coloured" : ""}`,
  });
  await image.decode();
  return image;
}
