/** `foundry.utils`. Everything exported here is public. */

const ID_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;" };

const isPlain = (value) => value != null && Object.getPrototypeOf(value) === Object.prototype;
const isObject = (value) => typeof value === "object" && value !== null;

export function randomID(length = 16) {
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return Array.from(bytes, (byte) => ID_LETTERS[byte % ID_LETTERS.length]).join("");
}

export const escapeHTML = (value) => String(value).replace(/[&<>"']/g, (sign) => ENTITIES[sign]);

/** Copies plain objects and arrays. Anything else is shared. */
export function deepClone(value) {
  if (Array.isArray(value)) return value.map(deepClone);
  if (!isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, deepClone(each)]));
}

export const duplicate = (value) => JSON.parse(JSON.stringify(value));

export function getProperty(object, path) {
  if (!path || !isObject(object)) return undefined;
  if (path in object) return object[path];
  const step = (found, key) => (isObject(found) && key in found ? found[key] : undefined);
  return path.split(".").reduce(step, object);
}

export const hasProperty = (object, path) => getProperty(object, path) !== undefined;

export function setProperty(object, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  const holder = keys.reduce((found, key) => (found[key] ??= {}), object);
  const changed = !(last in holder) || holder[last] !== value;
  holder[last] = value;
  return changed;
}

/** Dotted keys expand at every depth, which is why a uuid makes a bad key. */
export function expandObject(value) {
  if (Array.isArray(value)) return value.map(expandObject);
  if (!isPlain(value)) return value;
  const expanded = {};
  for (const [key, each] of Object.entries(value)) setProperty(expanded, key, expandObject(each));
  return expanded;
}

export function flattenObject(object) {
  const flatten = ([key, value]) =>
    isPlain(value) && !isEmpty(value)
      ? Object.entries(flattenObject(value)).map(([inner, each]) => [`${key}.${inner}`, each])
      : [[key, value]];
  return Object.fromEntries(Object.entries(object).flatMap(flatten));
}

export function mergeObject(original, other = {}, options = {}) {
  const { insertKeys = true, insertValues = true, overwrite = true } = options;
  const { recursive = true, inplace = true, performDeletions = false } = options;
  const target = inplace ? original : deepClone(original);
  const inner = { ...options, insertKeys: insertValues, inplace: true };
  for (const [key, value] of Object.entries(expandObject(other))) {
    if (performDeletions && key.startsWith("-=")) delete target[key.slice(2)];
    else if (recursive && isPlain(value) && isPlain(target[key])) {
      mergeObject(target[key], value, inner);
    } else if (key in target ? overwrite : insertKeys) target[key] = value;
  }
  return target;
}

export function isEmpty(value) {
  if (value == null) return true;
  if (Array.isArray(value)) return value.length === 0;
  if (value instanceof Set || value instanceof Map) return value.size === 0;
  return isPlain(value) && Object.keys(value).length === 0;
}

export function isNewerVersion(version, than) {
  const [ours, theirs] = [version, than].map((each) => String(each).split("."));
  for (const [index, part] of ours.entries()) {
    const other = theirs[index];
    if (other === undefined) return true;
    if (part !== other) return isNaN(part) || isNaN(other) ? part > other : +part > +other;
  }
  return false;
}

export function debounce(callback, delay) {
  let timer;
  return function (...args) {
    clearTimeout(timer);
    timer = setTimeout(() => callback.apply(this, args), delay);
  };
}

export function saveDataToFile(data, type, filename) {
  const href = URL.createObjectURL(new Blob([data], { type }));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
}
