/** What every document shares. Writing is in `database.js`. */

import { encode, ForcedDeletion, merge } from "../changes.js";
import { Collection } from "../collection.js";
import { strictInstances, unmodelled, v14 } from "../strict.js";
import { deepClone, expandObject, getProperty, randomID } from "../utils.js";
import { createDocuments, deleteDocuments, updateDocuments } from "./database.js";

export const LEVELS = { INHERIT: -1, NONE: 0, LIMITED: 1, OBSERVER: 2, OWNER: 3 };

export const classOf = (documentName) => CONFIG[documentName].documentClass;

/** Subclasses must not declare instance fields: those would be set after `_load` has run. */
export class Document {
  /** Stored fields and their defaults. A getter of the same name takes a field's place. */
  static fields = {};
  /** Embedded collections: {document name: field}. */
  static embedded = {};
  /** Fields of the other generation, which this one drops and reads as undefined. */
  static absent = [];

  static get implementation() {
    return classOf(this.documentName);
  }

  constructor(data = {}, { parent = null } = {}) {
    Object.defineProperty(this, "parent", { value: parent });
    for (const field of Object.values(this.constructor.embedded)) this[field] = new Collection();
    this._load(data);
  }

  /** Checks and casts a source, or with `partial` an update. */
  static _clean(data, { type = data.type, partial = false } = {}) {
    const lists = Object.fromEntries(Object.values(this.embedded).map((field) => [field, []]));
    const defaults = { _id: null, flags: {}, ...this.fields, ...lists };
    const cleaned = partial ? deepClone(data) : merge(deepClone(defaults), data);
    for (const key of Object.keys(cleaned)) {
      const field = key.replace(/^[-=]=/, "");
      if (this.absent.includes(field)) delete cleaned[key];
      else if (!(field in defaults)) unmodelled(`the field ${this.documentName}.${field}`);
    }
    const schema = CONFIG[this.documentName].dataModels[type]?.schema;
    if (schema && cleaned.system) cleaned.system = schema.clean(cleaned.system, partial);
    return cleaned;
  }

  /** Takes on a new source. Embedded documents that remain keep their identity. */
  _load(data) {
    const cls = this.constructor;
    this._source = cls._clean(data);
    for (const key of ["_id", "flags", ...Object.keys(cls.fields)]) {
      if (!(key in cls.prototype)) this[key] = deepClone(this._source[key]);
    }
    const Model = CONFIG[cls.documentName].dataModels[this._source.type];
    if (Model) this.system = new Model(this._source.system, { parent: this });
    for (const [name, field] of Object.entries(cls.embedded)) this._loadEmbedded(name, field);
    this.prepareData();
  }

  _loadEmbedded(documentName, field) {
    const old = new Map(this[field].entries());
    this[field].clear();
    this._source[field] = this._source[field].map((data) => {
      const source = { ...data, _id: data._id ?? randomID() };
      old.get(source._id)?._load(source);
      const child = old.get(source._id) ?? new (classOf(documentName))(source, { parent: this });
      this[field].set(child.id, child);
      return child._source;
    });
  }

  prepareData() {
    const model = "system" in this ? this.system : {};
    model.prepareBaseData?.();
    this.prepareBaseData();
    this.prepareEmbeddedDocuments();
    model.prepareDerivedData?.();
    this.prepareDerivedData();
  }

  prepareBaseData() {}
  prepareEmbeddedDocuments() {}
  prepareDerivedData() {}
  async _preCreate() {}
  async _preUpdate() {}
  async _preDelete() {}
  _onCreate() {}
  _onUpdate() {}
  _onDelete() {}

  get id() {
    return this._id;
  }

  get documentName() {
    return this.constructor.documentName;
  }

  get uuid() {
    return `${this.parent ? `${this.parent.uuid}.` : ""}${this.documentName}.${this.id}`;
  }

  get pack() {
    return null;
  }

  get isOwner() {
    return this.testUserPermission(game.user, "OWNER");
  }

  get hasPlayerOwner() {
    return game.users.some((user) => !user.isGM && this.testUserPermission(user, "OWNER"));
  }

  getUserLevel(user) {
    const { ownership } = this._source;
    if (!ownership) return this.parent?.getUserLevel(user) ?? LEVELS.NONE;
    return ownership[user.id] ?? ownership.default;
  }

  testUserPermission(user, permission, { exact = false } = {}) {
    const level = user.isGM ? LEVELS.OWNER : this.getUserLevel(user);
    const wanted = LEVELS[permission] ?? permission;
    return exact ? level === wanted : level >= wanted;
  }

  toObject() {
    return deepClone(this._source);
  }

  toJSON() {
    return this.toObject();
  }

  updateSource(changes) {
    this._load(merge(this.toObject(), encode(expandObject(changes))));
  }

  /** With `save`, this is the sidebar's Duplicate. */
  clone(changes = {}, { save = false, keepId = false } = {}) {
    const data = merge(this.toObject(), encode(expandObject(changes)));
    if (!keepId) data._id = null;
    const context = { parent: this.parent };
    if (save) return this.constructor.create(data, { ...context, keepId });
    return new this.constructor(data, context);
  }

  getFlag(scope, key) {
    return getProperty(this.flags[checkScope(scope)], key);
  }

  async setFlag(scope, key, value) {
    return this.update({ flags: { [checkScope(scope)]: { [key]: value } } });
  }

  async unsetFlag(scope, key) {
    const path = `flags.${checkScope(scope)}.${key}`;
    const old = path.replace(/[^.]+$/, "-=$&");
    return this.update(v14 ? { [path]: new ForcedDeletion() } : { [old]: null });
  }

  static async create(data, options = {}) {
    const created = await this.createDocuments([data].flat(), options);
    return Array.isArray(data) ? created : created[0];
  }

  static createDocuments(data, options) {
    return createDocuments(this.implementation, data, options);
  }

  static updateDocuments(updates, options) {
    return updateDocuments(this.implementation, updates, options);
  }

  static deleteDocuments(ids, options) {
    return deleteDocuments(this.implementation, ids, options);
  }

  /** Resolves to undefined if a hook cancelled it or nothing would change. */
  async update(changes = {}, options = {}) {
    const updates = [{ ...changes, _id: this.id }];
    const context = { ...options, parent: this.parent };
    return (await this.constructor.updateDocuments(updates, context))[0];
  }

  async delete(options = {}) {
    const context = { ...options, parent: this.parent };
    return (await this.constructor.deleteDocuments([this.id], context))[0];
  }

  getEmbeddedCollection(documentName) {
    return this[this.constructor.embedded[documentName] ?? `embedded ${documentName}`];
  }

  getEmbeddedDocument(documentName, id) {
    return this.getEmbeddedCollection(documentName).get(id);
  }

  createEmbeddedDocuments(documentName, data, options) {
    return classOf(documentName).createDocuments(data, { ...options, parent: this });
  }

  updateEmbeddedDocuments(documentName, updates, options) {
    return classOf(documentName).updateDocuments(updates, { ...options, parent: this });
  }

  deleteEmbeddedDocuments(documentName, ids, options) {
    return classOf(documentName).deleteDocuments(ids, { ...options, parent: this });
  }
}
strictInstances(Document);

function checkScope(scope) {
  if (["core", "world", game.system.id].includes(scope) || game.modules.has(scope)) return scope;
  throw new Error(`"${scope}" is not an active flag scope`);
}
