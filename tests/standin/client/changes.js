/** Updates as data. Inside the stand-in, "-=key" deletes and "==key" replaces in both generations. */

import { deprecated, v14 } from "./strict.js";
import { deepClone, isEmpty } from "./utils.js";

export class ForcedDeletion {}

export class ForcedReplacement {
  constructor(value) {
    this.value = value;
  }

  static create(value) {
    return new ForcedReplacement(value);
  }
}

export const isPlain = (value) =>
  value != null && Object.getPrototypeOf(value) === Object.prototype;

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

const mapEntries = (object, convert) => Object.fromEntries(Object.entries(object).map(convert));

/** From the form in which this generation's callers write operators. */
export function encode(changes) {
  return mapEntries(changes, ([key, value]) => {
    if (value instanceof ForcedDeletion) return [`-=${key}`, null];
    if (value instanceof ForcedReplacement) return [`==${key}`, value.value];
    if (v14 && /^[-=]=/.test(key)) deprecated(`the key "${key}"; use foundry.data.operators`);
    if (key.startsWith("-=") && value !== null) throw new Error(`"${key}" must be set to null`);
    return [key, isPlain(value) ? encode(value) : value];
  });
}

/** To the form in which this generation's hooks see them. */
export function decode(changes) {
  if (!v14) return changes;
  return mapEntries(changes, ([key, value]) => {
    if (key.startsWith("-=")) return [key.slice(2), new ForcedDeletion()];
    if (key.startsWith("==")) return [key.slice(2), new ForcedReplacement(value)];
    return [key, isPlain(value) ? decode(value) : value];
  });
}

/** The changes that would alter `source`. Arrays count as single values. */
export function diff(source, changes) {
  const found = {};
  for (const [key, value] of Object.entries(changes)) {
    if (key.startsWith("-=")) {
      if (key.slice(2) in source) found[key] = null;
    } else if (isPlain(value) && isPlain(source[key])) {
      const inner = diff(source[key], value);
      if (!isEmpty(inner)) found[key] = inner;
    } else if (value !== undefined && !same(source[key.replace(/^==/, "")], value)) {
      found[key] = value;
    }
  }
  return found;
}

export function merge(target, changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (key.startsWith("-=")) delete target[key.slice(2)];
    else if (key.startsWith("==")) target[key.slice(2)] = deepClone(value);
    else if (isPlain(value)) target[key] = merge(isPlain(target[key]) ? target[key] : {}, value);
    else if (value !== undefined) target[key] = deepClone(value);
  }
  return target;
}
