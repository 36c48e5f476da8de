// The neutral card as elements.

import { renderChart } from "./chart.js";
import { button, element, standardBase64 } from "./dom.js";

const NUMERIC = /^[-−+]?\p{Sc}?\d[\d,.]*\s?%?$/u;

const PARTS = {
  text: ({ text, label, tone, emphasis }) =>
    element(
      "p",
      { class: `text ${tone}` },
      label && [element("strong", {}, labelled(label)), " "],
      emphasised(text, emphasis),
    ),
  heading: ({ text }) => element("h3", {}, text),
  bullets: ({ entries }) =>
    element(
      "ul",
      { class: "bullets" },
      entries.map(({ text, detail }) => element("li", {}, text, detail && element("small", {}, prose(detail)))),
    ),
  grid: ({ columns, rows, align }) =>
    element("div", { class: align.length > 3 ? "grid wide" : "grid", tabindex: 0 }, renderGrid(columns, rows, align)),
  quote: ({ text }) => element("div", { class: "quote" }, element("pre", {}, text), copyButton(text)),
  link: ({ label, url }) => {
    const href = /^https?:\/\//.test(url) && url;
    return element("p", {}, element("a", { href, target: "_blank", rel: "noreferrer" }, label));
  },
  chart: (chart) => renderChart(chart, renderGrid),
  picture: ({ title, jpeg }) =>
    element(
      "figure",
      { class: "picture" },
      element("figcaption", {}, title),
      element("img", { alt: title, src: `data:image/jpeg;base64,${standardBase64(jpeg)}` }),
    ),
  buttons: ({ buttons }, press, subject) =>
    element(
      "div",
      { class: "buttons", role: "group", "aria-label": subject },
      buttons.map((each) =>
        button(each.label, (event) => press(each, event.currentTarget), { class: each.style }),
      ),
    ),
};

/** `press(button, node)` is called for any of its buttons. */
export function renderCard({ title, parts }, press) {
  const framed = title || parts.some((part) => part.kind === "buttons");
  let section = element("section", {}, title && element("h2", {}, title));
  let subject = title;
  const sections = [section];
  for (const part of parts) {
    if (part.kind === "heading" || part.buttons?.[0]?.action === "approve_all") {
      sections.push((section = element("section", {})));
      subject = part.text ?? title;
    }
    section.append(PARTS[part.kind](part, press, subject));
  }
  const filled = sections.filter((each) => each.hasChildNodes());
  return element("div", { class: framed ? "card framed" : "card" }, filled);
}

/** Block characters would run together at the size and colour of the words around them. */
const prose = (text) =>
  text.split(/([▁-█]{3,})/).map((run, index) => (index % 2 ? element("span", { class: "sparkline" }, run) : run));

/** Positions count whole characters, as the server does, and an emoji is two units of a string. */
function emphasised(text, spans) {
  const letters = [...text];
  const between = (start, end) => prose(letters.slice(start, end).join(""));
  const runs = spans.flatMap(({ start, end, style }, index) => [
    ...between(spans[index - 1]?.end ?? 0, start),
    element(style === "bold" ? "strong" : "em", {}, between(start, end)),
  ]);
  return [...runs, ...between(spans.at(-1)?.end ?? 0)];
}

const labelled = (label) => (/[:.?!]$/.test(label) ? label : `${label}:`);

function renderGrid(columns, rows, align = []) {
  const isNumeric = (index) =>
    align.length ? align[index] === "right" : rows.every((row) => !row[index] || NUMERIC.test(row[index]));
  const isLong = (index) => rows.some((row) => row[index]?.length > 20);
  const classes = columns.map((_, index) => (isNumeric(index) ? "numeric" : isLong(index) ? "long" : "short"));
  const cells = (tag, row) =>
    row.map((cell, index) => element(tag, { class: classes[index], "data-column": columns[index] }, cell));
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, cells("th", columns))),
    element("tbody", {}, rows.map((row) => element("tr", {}, cells("td", row)))),
  );
}

function copyButton(text) {
  const copy = async () => {
    const outcome = navigator.clipboard.writeText(text);
    node.textContent = await outcome.then(() => "Copied", () => "Select it to copy");
  };
  const node = button("Copy", copy, { "aria-live": "polite" });
  return node;
}
