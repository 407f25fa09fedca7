// Asking whether one composer wrote some files.

import { link } from "../address.js";
import { get, upload } from "../api.js";
import { h, heading } from "../dom.js";
import { checkbox, field, fileInput, form, textInput } from "../forms.js";
import { notice } from "../messages.js";
import { scoreAmong } from "./notation.js";
import { selectionFields, withConditions } from "./selecting.js";
import { verifier } from "./verification.js";

export async function verifyView({ query, signal }) {
  const labels = await get("labels", {}, { signal });
  const composers = Object.keys(labels.composer);
  const { element, verify } = verifier(signal);
  const submit = (values) => verify(values.composer,
    (request) => upload("verify", withConditions(values), request),
    (name) => scoreAmong(values.file, name));
  return [
    heading("Verify an attribution",
      "A piece is set against one composer's stored works, and against contemporaries. " +
      "Its true author need not be in the library."),
    !composers.length &&
      notice("The library has no composer to compare with yet. ", link("Add scores", "jobs"), " first."),
    form(".card", submit,
      h("div.row",
        field("Scores", fileInput("file", { multiple: true, required: true }),
          ["Nothing is stored. A stored score is verified from the ", link("corpus", "corpus"), "."]),
        field("Composer", textInput("composer", { value: query.composer, required: true }, composers)),
        selectionFields(labels, query)),
      h("p.actions", h("button.primary", "Verify"),
        checkbox("One verdict for all, as movements of one work", "together"))),
    element,
  ];
}
