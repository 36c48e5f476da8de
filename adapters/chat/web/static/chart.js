// A neutral chart drawn as SVG, with its figures as a table for screen readers.

import { drawing, element } from "./dom.js";

const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [190, 44, 8, 18, 24];
const figures = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const shortFigures = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const figure = (value) => (value === null ? "" : figures.format(value));

export function renderChart(chart, renderGrid) {
  const { title, labels, series } = chart;
  const legend = series.map(({ name, style }, number) =>
    element("li", { class: `series-${number % 5} ${style}` }, name),
  );
  const rows = labels.map((label, index) => [label, ...series.map((s) => s.texts[index] ?? figure(s.values[index]))]);
  return element(
    "figure",
    { class: "chart" },
    element("figcaption", {}, title),
    chart.horizontal ? horizontal(chart) : upright(chart),
    element("ul", { class: "legend", "aria-hidden": "true" }, legend),
    element("div", { class: "unseen" }, renderGrid(["", ...series.map((s) => s.name)], rows)),
  );
}

/** Each label has a line to itself, with its bars below it and their figures beside them. */
function horizontal({ labels, series }) {
  const values = series.flatMap((each) => each.values);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const longest = Math.max(...series.flatMap((each) => each.texts.map((text) => text.length)));
  const share = (amount) => `calc((100% - ${longest + 1}ch) * ${amount / (high - low || 1)})`;
  const bar = (each, number, index) => {
    const value = each.values[index] ?? 0;
    const shape = element("i", {});
    Object.assign(shape.style, { marginLeft: share(Math.min(value, 0) - low), width: share(Math.abs(value)) });
    return element("div", { class: `bar series-${number % 5}` }, shape, each.texts[index]);
  };
  const groups = labels.map((label, index) =>
    element("div", {}, label, series.map((each, number) => bar(each, number, index))),
  );
  return element("div", { class: "horizontal", "aria-hidden": "true" }, groups);
}

function upright({ labels, series }) {
  // Drawn near the size that it is shown at, so that its labels stay legible on a phone.
  const width = Math.min(600, innerWidth - 60);
  const ticks = roundTicks(series.flatMap((each) => each.values).filter((value) => value !== null));
  const [low, high] = [ticks[0], ticks.at(-1)];
  const step = (width - LEFT - RIGHT) / Math.max(labels.length, 1);
  const scale = {
    step,
    x: (index) => LEFT + (index + 0.5) * step,
    y: (value) => TOP + ((high - value) / (high - low)) * (HEIGHT - TOP - BOTTOM),
  };
  const barred = series.filter((each) => each.style === "bars");
  const marks = series.map((each, number) =>
    drawing(
      "g",
      { class: `series-${number % 5} ${each.style}` },
      each.style === "bars" ? bars(each, barred, labels, scale) : line(each, scale),
    ),
  );
  const every = barred.some((each) => each.texts.length) ? 1 : Math.ceil(labels.length / Math.floor(width / 90));
  const frame = { viewBox: `0 0 ${width} ${HEIGHT}`, "aria-hidden": "true" };
  return drawing("svg", frame, axes(ticks, labels, every, width, scale), marks);
}

/** Steps of 1, 2 or 5 that span the values and zero. */
function roundTicks(values) {
  const low = Math.min(0, ...values);
  const high = Math.max(0, ...values) || (low ? 0 : 1);
  const rough = (high - low) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

function axes(ticks, labels, every, width, { x, y }) {
  const levels = ticks.flatMap((tick) => [
    drawing("line", { x1: LEFT, x2: width - RIGHT, y1: y(tick), y2: y(tick) }),
    drawing("text", { x: LEFT - 8, y: y(tick) + 4, "text-anchor": "end" }, shortFigures.format(tick)),
  ]);
  const names = labels.map(
    (label, index) =>
      index % every === 0 &&
      drawing("text", { x: x(index), y: HEIGHT - 6, "text-anchor": "middle" }, label.slice(0, 14)),
  );
  return drawing("g", { class: "axes" }, levels, names);
}

function bars(series, barred, labels, { x, y, step }) {
  const width = (step * 0.72) / barred.length;
  const offset = width * barred.indexOf(series) - step * 0.36;
  return series.values.map((value, index) => {
    if (value === null) return null;
    const [top, bottom] = [y(Math.max(value, 0)), y(Math.min(value, 0))];
    const shape = { x: x(index) + offset, y: top, width, height: bottom - top, rx: 1.5 };
    const above = { x: shape.x + width / 2, y: top - 5, "text-anchor": "middle" };
    return drawing(
      "g",
      {},
      drawing("rect", shape, drawing("title", {}, `${labels[index]}: ${figure(value)}`)),
      series.texts[index] && drawing("text", above, series.texts[index]),
    );
  });
}

/** A missing value breaks the line, and a value on its own shows as a dot. */
function line({ values }, { x, y }) {
  const steps = values.map((value, index) => {
    if (value === null) return "";
    const point = `${x(index)} ${y(value)}`;
    return (values[index - 1] ?? null) === null ? `M${point}h0` : `L${point}`;
  });
  return drawing("path", { d: steps.join("") });
}
