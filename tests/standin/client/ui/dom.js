import { escapeHTML } from "../utils.js";

class Markup {
  constructor(text) {
    this.text = text;
  }
}

export const raw = (text) => new Markup(text);

function piece(value) {
  if (Array.isArray(value)) return value.map(piece).join("");
  if (value instanceof Markup) return value.text;
  return value == null || value === false ? "" : escapeHTML(value);
}

/** A template tag that escapes everything but `raw` text and other markup. */
export const markup = (strings, ...values) =>
  raw(strings.reduce((text, string, index) => text + piece(values[index - 1]) + string));

export function parse(text) {
  const template = Object.assign(document.createElement("template"), { innerHTML: text });
  return [...document.importNode(template.content, true).children];
}

export const element = ({ text }) => parse(text)[0];

export const $ = (selector) => document.querySelector(selector);

/** Listens on `root` for events from descendants that match `selector`. */
export function delegate(root, type, selector, listener) {
  root.addEventListener(type, (event) => {
    const target = event.target.closest(selector);
    if (target) listener(target, event);
  });
}

/** Shows a floating element at a point, until the next click elsewhere. */
export function float(popup, { x, y }) {
  $(`#${popup.id}`)?.remove();
  document.body.append(popup);
  popup.style.left = `${Math.max(0, Math.min(x, innerWidth - popup.offsetWidth))}px`;
  popup.style.top = `${Math.max(0, Math.min(y, innerHeight - popup.offsetHeight))}px`;
}

document.addEventListener("pointerdown", ({ target }) => {
  for (const popup of document.querySelectorAll("#context-menu, #token-hud")) {
    if (!popup.contains(target)) popup.remove();
  }
});
