/** `foundry.applications.handlebars`, on the real Handlebars. */

import { i18n } from "./i18n.js";
import { isEmpty } from "./utils.js";

const compiled = new Map();

// Handlebars passes its own options as a last argument.
const variadic =
  (helper) =>
  (...args) =>
    helper(args.slice(0, -1));

Handlebars.registerHelper({
  localize(key, { hash }) {
    const text = key instanceof Handlebars.SafeString ? key.toString() : key;
    return isEmpty(hash) ? i18n.localize(text) : i18n.format(text, hash);
  },
  checked: (value) => (value ? "checked" : ""),
  disabled: (value) => (value ? "disabled" : ""),
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  gt: (a, b) => a > b,
  lte: (a, b) => a <= b,
  gte: (a, b) => a >= b,
  not: (value) => !value,
  and: variadic((values) => values.every(Boolean)),
  or: variadic((values) => values.some(Boolean)),
  concat: variadic((values) => new Handlebars.SafeString(values.join(""))),
});

export async function fetchText(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} could not be loaded`);
  return response.text();
}

/** A loaded template is also a partial, named by its path or by `id`. */
export async function getTemplate(path, id = path) {
  if (!/\.(hbs|html|handlebars)$/.test(path)) throw new Error(`${path} is not a template`);
  if (!compiled.has(path)) compiled.set(path, fetchText(path).then(Handlebars.compile));
  const template = await compiled.get(path);
  Handlebars.registerPartial(id, template);
  return template;
}

export function loadTemplates(paths) {
  const named = Array.isArray(paths) ? paths.map((path) => [path, path]) : Object.entries(paths);
  return Promise.all(named.map(([id, path]) => getTemplate(path, id)));
}

export async function renderTemplate(path, data = {}) {
  const access = { allowProtoMethodsByDefault: true, allowProtoPropertiesByDefault: true };
  return (await getTemplate(path))(data, access);
}
