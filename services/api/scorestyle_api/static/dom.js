// Building elements. Strings only ever become text nodes, never markup.

/** Make an element. `on…` attributes are listeners; false, null and "" children are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replace an element's children. A control with the same `data-key` keeps the focus. */
export function fill(element, ...children) {
  const hadFocus = element.contains(document.activeElement);
  const key = document.activeElement?.dataset.key;
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (hadFocus && !element.contains(document.activeElement)) focusByKey(element, key);
  return element;
}

/** Focus the control that has this `data-key`, or else the container. */
export function focusByKey(container, key) {
  const control = [...container.querySelectorAll("[data-key]:not(:disabled)")]
    .find((each) => each.dataset.key === key);
  if (!control) container.tabIndex = -1;
  (control ?? container).focus({ preventScroll: true });
}

/** Scroll no further than is needed to see an element. */
export const reveal = (element) => element.scrollIntoView({ block: "nearest", inline: "nearest" });

export function heading(title, lead) {
  document.title = `${title} · scorestyle`;
  return [h("h1", title), lead && h("p.lead", lead)];
}

export const card = (title, ...children) => h("section.card", h("h2", title), children);

/** Make a card with controls beside its title. */
export function cardWith(controls, title, ...children) {
  return h("section.card", h("header", h("h2", title), h("div.actions", controls)), children);
}

export const empty = (title, ...advice) => h("div.empty", h("h2", title), h("p", advice));

export function button(text, onclick, attributes = {}) {
  const key = attributes["aria-label"] ?? text;
  return h("button", { type: "button", "data-key": key, onclick, ...attributes }, text);
}

/** The tone is good, doubtful, bad or busy; with none, the badge is grey. */
export const badge = (text, tone) => h("span.badge", { "data-tone": tone }, text);

export const swatch = (colour) => h("span.swatch", { style: { background: colour } });

export function meter(share, colour) {
  return h("span.meter", h("span", { style: { width: `${100 * share}%`, background: colour } }));
}

/** Show [words, figure] pairs in large type. */
export function figures(pairs) {
  return h("dl.figures", pairs.map(([words, figure]) => h("div", h("dt", words), h("dd", figure))));
}

/** Make a canvas that calls draw(context, width, height) whenever its size changes. */
export function drawing(selector, attributes, draw) {
  const canvas = h(selector, attributes);
  new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width) return;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "11px Helvetica, Arial, sans-serif";
    context.textBaseline = "middle";
    draw(context, width, height);
  }).observe(canvas);
  return canvas;
}

/** Return the least and the greatest of any number of values. */
export function extent(values) {
  const fold = (pick, start) => values.reduce((best, value) => pick(best, value), start);
  return [fold(Math.min, Infinity), fold(Math.max, -Infinity)];
}
