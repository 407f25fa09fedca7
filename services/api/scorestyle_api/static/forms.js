// Fields, and forms and dialogs that change something on the server.

import { button, h } from "./dom.js";
import { changer } from "./loading.js";

let lastId = 0;

export function field(label, control, hint) {
  const note = hint && h("small", { id: `hint-${++lastId}` }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  return h("div.field", h("label", h("span", label), control), control.suggestions, note);
}

/** Make a text input for a `field`, which offers these values as one types. */
export function textInput(name, attributes = {}, offered = []) {
  const input = h("input", { name, autocomplete: "off", ...attributes });
  if (!offered.length) return input;
  const choices = [...new Set(offered)].map((value) => h("option", { value }));
  input.suggestions = h("datalist", { id: `offer-${++lastId}` }, choices);
  input.setAttribute("list", input.suggestions.id);
  return input;
}

export function fileInput(name, attributes = {}) {
  // Emptied first, so that a file that is chosen again is read again.
  return h("input", { type: "file", name, onclick: ({ target }) => (target.value = ""), ...attributes });
}

export function checkbox(label, name, checked = false) {
  return h("label.check", h("input", { type: "checkbox", name, checked }), label);
}

/** Make the options of a select from [value, text] pairs. */
export function options(pairs, chosen) {
  return pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
}

export const select = (name, pairs, chosen) => h("select", { name }, options(pairs, chosen));

/** Make radio buttons from [value, text] pairs, with `choose(value)` called on a change. */
export function radios(label, name, pairs, chosen, choose) {
  return h("div.radios", { role: "radiogroup", "aria-label": label }, pairs.map(([value, text]) =>
    h("label.check",
      h("input", { type: "radio", name, value, checked: value === chosen, onchange: () => choose(value) }),
      text)));
}

/** Make radio buttons, each of which shows its own fields. Only those are among the form's values. */
export function ways(label, fieldsByWay) {
  const names = Object.keys(fieldsByWay);
  const sets = names.map((name) => h("fieldset.row", fieldsByWay[name]));
  const choose = (chosen) => sets.forEach((set, i) => (set.hidden = set.disabled = names[i] !== chosen));
  choose(names[0]);
  return [radios(label, "way", names.map((name) => [name, name]), names[0], choose), sets];
}

/** Return a form's values by name. A file input gives a list of files, and a checkbox a boolean. */
export function valuesOf(form) {
  const values = Object.fromEntries(new FormData(form));
  for (const input of form.querySelectorAll("input:enabled")) {
    if (input.type === "file") values[input.name] = [...input.files];
    if (input.type === "checkbox") values[input.name] = input.checked;
  }
  return values;
}

/** Make a form that calls submit(values) in place of leaving the page. */
export function form(selector, submit, ...children) {
  function onsubmit(event) {
    event.preventDefault();
    submit(valuesOf(event.target));
  }
  return h(`form${selector}`, { onsubmit }, children);
}

/**
 * Make a form that sends a change. The task is a changer's, but `ask` is first given the form's
 * values. An error goes as soon as the form is edited.
 */
export function changeForm(selector, task, ...children) {
  const { status, change, dismiss } = changer();

  function advice(error) {
    const inputs = [...element.querySelectorAll("[type=file]")];
    inputs.find((input) => [...input.files].includes(error.file))?.focus();
    return task.advice?.(error);
  }

  const submit = (values) => change({ ...task, advice, ask: (request) => task.ask(values, request) });
  const element = form(selector, submit, children, status);
  element.addEventListener("input", dismiss);
  return element;
}

/** Ask before a change, in a dialog. The task is a `changeForm`'s, with the `verb` of its button. */
export function askFirst(title, task, ...children) {
  function show(answer) {
    dialog.close();
    return task.show(answer);
  }

  const close = () => dialog.close();
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", title),
    changeForm("", { ...task, show }, children,
      h("p.actions",
        h(task.destroys ? "button.danger" : "button.primary", task.verb),
        button("Cancel", close, { autofocus: task.destroys }))));
  addEventListener("hashchange", close, { once: true });
  document.body.append(dialog);
  dialog.showModal();
}
