/** Just enough of data models for a game system to declare its schema. */

import { isPlain } from "./changes.js";
import { deepClone } from "./utils.js";

/** Takes any value as it is. */
export class Field {
  constructor(options = {}) {
    Object.assign(this, options);
  }

  /** With `partial`, the value is an update, and what it leaves out gets no default. */
  clean(value, partial) {
    if (value === undefined) return deepClone(this.initial);
    return value === null ? null : this.cast(value, partial);
  }

  cast(value) {
    return value;
  }
}

export class NumberField extends Field {
  cast(value) {
    const number = Number(value);
    if (!Number.isFinite(number)) throw new Error(`Validation failed: ${value} must be a number`);
    const rounded = this.integer ? Math.round(number) : number;
    return Math.min(Math.max(rounded, this.min ?? -Infinity), this.max ?? Infinity);
  }
}

export class StringField extends Field {
  cast(value) {
    return String(value).trim();
  }
}

export class BooleanField extends Field {
  cast(value) {
    return typeof value === "string" ? value === "true" : Boolean(value);
  }
}

/** Silently drops the keys that it doesn't declare, as Foundry does. */
export class SchemaField extends Field {
  constructor(fields) {
    super();
    this.fields = fields;
  }

  clean(value, partial) {
    const given = isPlain(value) ? value : {};
    const cleaned = {};
    for (const [key, field] of Object.entries(this.fields)) {
      if (`==${key}` in given) cleaned[`==${key}`] = field.clean(given[`==${key}`], false);
      else if (!partial || given[key] !== undefined)
        cleaned[key] = field.clean(given[key], partial);
    }
    return cleaned;
  }
}

export class TypeDataModel {
  static defineSchema() {
    return {};
  }

  static get schema() {
    return new SchemaField(this.defineSchema());
  }

  constructor(source, { parent }) {
    Object.defineProperties(this, { parent: { value: parent }, _source: { value: source } });
    Object.assign(this, deepClone(source));
  }

  prepareBaseData() {}

  prepareDerivedData() {}

  toObject() {
    return deepClone(this._source);
  }
}
