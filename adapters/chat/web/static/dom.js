// Making elements. Strings only ever become text nodes, so nothing shown can become markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function drawing(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Attributes and children that are false or empty are left out. A function is a listener. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value || value === 0) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function button(label, click, attributes = {}) {
  return element("button", { type: "button", click, ...attributes }, label);
}

export function closeButton(label, click) {
  return button("×", click, { class: "close", "aria-label": label });
}

export function avatar(name, number) {
  return element("span", { class: `avatar hue-${number % 4}`, "aria-hidden": "true" }, name[0].toUpperCase());
}

/** From the server's URL-safe alphabet to the one that browsers read. */
export const standardBase64 = (text) => text.replaceAll("-", "+").replaceAll("_", "/");
