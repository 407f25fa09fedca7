// A whole score as a piano roll, in which each passage is as wide as its column above.

import { MUTED } from "../colours.js";
import { drawing, extent } from "../dom.js";

const AXIS_HEIGHT = 18;
const AXIS_WIDTH = 26; // as the margin of .passages
const MIN_LABEL_GAP = 36;

export function pianoRoll(roll, passages, colourOf) {
  const [lowest, highest] = extent(roll.midi);
  const attributes = { role: "img", "aria-label": "Piano roll of the whole score" };

  return drawing("canvas.roll", attributes, (context, width, height) => {
    const floor = height - AXIS_HEIGHT;
    const rowHeight = floor / (Math.max(highest - lowest, 18) + 5);
    const columnWidth = (width - AXIS_WIDTH) / passages.length;
    const x = (time) => {
      const column = Math.max(passages.findLastIndex((passage) => passage.start <= time), 0);
      const { start, end } = passages[column];
      return AXIS_WIDTH + (column + (time - start) / (end - start)) * columnWidth;
    };
    const y = (midi) => floor / 2 - (midi - (lowest + highest) / 2) * rowHeight;
    const paint = (colour, ...box) => {
      context.fillStyle = colour;
      context.fillRect(...box);
    };
    const write = (text, left, middle) => {
      context.fillStyle = MUTED;
      context.fillText(text, left, middle);
    };

    context.globalAlpha = 0.15;
    for (const passage of passages) paint(colourOf(passage), x(passage.start), 0, columnWidth - 1, floor);
    context.globalAlpha = 1;
    for (let midi = 12; midi < 128; midi += 12) {
      if (y(midi) < 6 || y(midi) > floor - 2) continue;
      paint("#0000001a", AXIS_WIDTH, Math.round(y(midi)), width, 1);
      write(`C${midi / 12 - 1}`, 0, y(midi));
    }

    // Several passages are marked where they start, and a single one at its bars.
    const marks = passages.length > 1
      ? passages.map((passage) => [passage.start, passage.first_bar])
      : roll.bar_onset.map((onset, i) => [onset, roll.bar_number[i]]);
    let lastLabel = -Infinity;
    write("bar", 0, floor + 11);
    for (const [onset, number] of marks) {
      if (x(onset) > width - 20 || x(onset) - lastLabel < MIN_LABEL_GAP) continue;
      lastLabel = x(onset);
      paint("#00000026", Math.round(lastLabel), 0, 1, floor + 4);
      write(number, lastLabel + 2, floor + 11);
    }

    const thickness = Math.max(rowHeight - 0.5, 1.5);
    roll.onset.forEach((onset, i) => {
      const length = Math.max(x(onset + roll.duration[i]) - x(onset) - 0.6, 0.9);
      paint("#24211cd9", x(onset), y(roll.midi[i]) - thickness / 2, length, thickness);
    });
  });
}
