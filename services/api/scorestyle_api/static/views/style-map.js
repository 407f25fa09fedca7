// A point for each score, by style or along time. Those outside the filters stay as faint dots.

import { addressOf } from "../address.js";
import { get } from "../api.js";
import { MUTED, OTHERS, palette } from "../colours.js";
import { button, drawing, extent, fill, h, swatch } from "../dom.js";
import { count, counted, joined } from "../format.js";
import { loader } from "../loading.js";
import { scoreLink } from "./score-columns.js";

const MARGIN = 18;
const REACH = 24; // pixels from the pointer to a point that it may mean
const RADII = [1.2, 5]; // of a dot, in pixels
const HOVER_PAUSE_MS = 80;
const MIN_TICK_GAP = 55;
const TICK_YEARS = [1, 2, 5, 10, 25, 50, 100, 200, 500];
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * `whole` and `matches` are answers of the route `map`. If it `isTimed`, years run across and the
 * first component up. `pick`, if given, is called with the label of a legend's entry.
 */
export function styleMap({ whole, matches, isTimed, pick, life }) {
  const labelsOf = (map) => map.groups.map((group) => group.label).filter(Boolean);
  const colours = palette(labelsOf(matches), [...new Set([...labelsOf(whole), ...labelsOf(matches)])]);
  const points = pointsOf(matches, colours, isTimed);
  const all = matches === whole ? points : pointsOf(whole, colours, isTimed);
  const undated = matches.groups.reduce((sum, group) => sum + group.ids.length, 0) - points.length;
  const [across, up] = isTimed ? [null, whole.x_axis] : [whole.x_axis, whole.y_axis];
  return [
    legend(matches.groups, colours, pick),
    h("p.axis", end("↑", up.high)),
    plotOf(points, all, isTimed, life),
    h("p.axis", end("↓", up.low)),
    across && h("p.axis.across", h("span", end("←", across.low)), h("span", end("→", across.high))),
    h("p.muted", isTimed ? "Years run from left to right. " : "Scores that lie close are alike in style. ",
      undated > 0 && `Not shown, for lack of a year: ${counted(undated, "score")}. `,
      "Point at a dot, or use the arrow keys, to name it."),
  ];
}

function plotOf(points, all, isTimed, life) {
  const marker = h("span.marker", { hidden: true });
  const [words, names] = [h("div"), loader(life)];
  const caption = h("div.tip", { hidden: true, "aria-live": "polite" }, names.status, words);
  let chosen;
  let isTouched = false;

  function choose(point) {
    if (point === chosen) return;
    chosen = point;
    marker.hidden = caption.hidden = !point;
    if (!point) return names.cancel();
    const { left, top } = point;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(marker.style, { left: `${left}px`, top: `${top}px` });
    // The name lies on the side of the dot that has the room.
    Object.assign(caption.style, {
      left: `${left}px`,
      top: `${top}px`,
      translate: `${(-100 * left) / width}% ${top < height / 2 ? "14px" : "calc(-100% - 14px)"}`,
    });
    fill(words);
    names.load({
      async ask(request) {
        await new Promise((resolve) => setTimeout(resolve, HOVER_PAUSE_MS));
        return get(`scores/${point.id}`, {}, request);
      },
      show: (score) => fill(words, scoreLink(score),
        h("small", joined(score.composer, score.period, score.year, score.corpus))),
    });
  }

  const open = (point) => location.assign(addressOf(`scores/${point.id}`));
  const under = ({ offsetX, offsetY }) => nearest(points, (point) => {
    const distance = Math.hypot(point.left - offsetX, point.top - offsetY);
    return distance < REACH ? distance : Infinity;
  });

  const canvas = drawing("canvas", {
    tabindex: 0,
    role: "application",
    "data-key": "map",
    "aria-label": `${isTimed ? "Time axis" : "Style map"} of ${counted(points.length, "score")}. ` +
      "Arrow keys move between scores, and Enter opens one.",
    onpointerdown: (event) => (isTouched = event.pointerType === "touch"),
    onpointermove: (event) => choose(under(event)),
    onpointerleave: (event) => event.pointerType !== "touch" && choose(null),
    onclick(event) {
      const point = under(event);
      // A finger cannot hover, so its tap only names the score.
      if (point && !isTouched) open(point);
      else choose(point);
    },
    onkeydown(event) {
      if (event.key === "Enter" && chosen) open(chosen);
      if (!(event.key in DIRECTIONS)) return;
      event.preventDefault();
      choose(chosen ? nextPoint(points, chosen, DIRECTIONS[event.key]) ?? chosen : points[0]);
    },
  }, (context, width, height) => {
    const [across, up] = [scaleOf(all, "x", width), scaleOf(all, "y", height)];
    for (const point of all === points ? all : [...all, ...points]) {
      point.left = across(point.x);
      point.top = height - up(point.y);
    }
    choose(null);
    if (isTimed) drawYears(context, extent(all.map((point) => point.x)), across, height);
    if (all !== points) drawDots(context, all, width * height, "#e9e5dc");
    context.globalAlpha = 0.75;
    drawDots(context, points, width * height);
  });

  return h("div.plot", canvas, marker, caption);
}

const end = (arrow, traits) => traits.length > 0 && `${arrow} higher: ${traits.join("; ")}`;

function pointsOf(map, colours, isTimed) {
  const points = map.groups.flatMap(({ label, ids, x, y, year }) => {
    const [across, up] = isTimed ? [year, x] : [x, y];
    return ids.map((id, i) => ({ id, x: across[i], y: up[i], colour: colours.get(label) ?? OTHERS }));
  });
  // Mixed, so that no group hides another.
  const mixed = (point) => Math.imul(point.id, 2654435761);
  return points.filter((point) => point.x != null).sort((a, b) => mixed(a) - mixed(b));
}

function scaleOf(points, axis, size) {
  const [low, high] = extent(points.map((point) => point[axis]));
  return (value) => MARGIN + (high > low ? (value - low) / (high - low) : 0.5) * (size - 2 * MARGIN);
}

function drawYears(context, [first, last], across, height) {
  const step = TICK_YEARS.find((years) => first === last || across(years) - across(0) >= MIN_TICK_GAP);
  context.textAlign = "center";
  for (let year = Math.ceil(first / step) * step; year <= last; year += step) {
    context.fillStyle = "#0000001a";
    context.fillRect(Math.round(across(year)), 0, 1, height - 14);
    context.fillStyle = MUTED;
    context.fillText(year, across(year), height - 7);
  }
}

/** The more dots share the area, the smaller they are. The smallest are squares, which are faster. */
function drawDots(context, points, area, commonColour) {
  const radius = Math.min(Math.max(Math.sqrt(area / points.length) / 7, RADII[0]), RADII[1]);
  for (const { left, top, colour } of points) {
    context.fillStyle = commonColour ?? colour;
    if (radius === RADII[0]) {
      context.fillRect(Math.round(left) - 1, Math.round(top) - 1, 2, 2);
      continue;
    }
    context.beginPath();
    context.arc(left, top, radius, 0, 2 * Math.PI);
    context.fill();
  }
}

function nearest(points, distanceOf) {
  let [best, least] = [null, Infinity];
  for (const point of points) {
    const distance = distanceOf(point);
    if (distance < least) [best, least] = [point, distance];
  }
  return best;
}

function nextPoint(points, from, [right, down]) {
  return nearest(points, (point) => {
    const [dx, dy] = [point.left - from.left, point.top - from.top];
    const [ahead, aside] = [dx * right + dy * down, Math.abs(dx * down - dy * right)];
    return ahead > 0 ? ahead + 2 * aside : Infinity;
  });
}

function legend(groups, colours, pick) {
  const sizes = new Map(groups.map((group) => [group.label, group.ids.length]));
  const words = (label, colour, size) => [swatch(colour), label, h("span.muted", count(size))];
  const entries = [...colours].map(([label, colour]) => {
    const content = words(label, colour, sizes.get(label));
    return pick ? button(content, () => pick(label), { class: "plain", "data-key": label }) : content;
  });
  const rest = groups.filter((group) => !colours.has(group.label));
  if (rest.length) {
    const name = rest.some((group) => group.label) ? "Others" : "Unlabelled";
    entries.push(words(name, OTHERS, rest.reduce((sum, group) => sum + group.ids.length, 0)));
  }
  return h("ul.legend", entries.map((entry) => h("li", entry)));
}
