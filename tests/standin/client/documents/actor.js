import { deprecated, onlyV13, onlyV14, unmodelled, v14 } from "../strict.js";
import { getProperty, setProperty } from "../utils.js";
import { Document } from "./document.js";

const PORTRAIT = "icons/svg/mystery-man.svg";
const CHANGE_TYPES = ["custom", "multiply", "add", "downgrade", "upgrade", "override"];
export const SHOW_ICON = { NEVER: 0, CONDITIONAL: 1, ALWAYS: 2 };

const OPERATIONS = {
  custom: (current) => current,
  add: (current, value) => (current == null ? value : current + value),
  subtract: (current, value) => current - value,
  multiply: (current, value) => current * value,
  downgrade: (current, value) => (value < current ? value : current),
  upgrade: (current, value) => (value > current ? value : current),
  override: (_, value) => value,
};

/** A change's value takes the type of what it changes, so adding to text concatenates. */
function castLike(current, value) {
  if (typeof current === "number") return Number(value) || 0;
  if (typeof current === "string") return String(value);
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export class ActiveEffect extends Document {
  static documentName = "ActiveEffect";
  static absent = v14 ? [] : ["showIcon", "start"];
  static fields = {
    name: undefined,
    img: null,
    type: "base",
    description: "",
    disabled: false,
    duration: {},
    origin: null,
    statuses: [],
    tint: "#ffffff",
    transfer: true,
    ...onlyV13({ system: {}, changes: [] }),
    ...onlyV14({ system: { changes: [] }, showIcon: SHOW_ICON.CONDITIONAL, start: null }),
  };

  static _clean(data, options) {
    if (!v14) return super._clean("system" in data ? { ...data, system: {} } : data, options);
    if (data.origin && !/^\w+\.\w+/.test(data.origin)) throw new Error("origin must be a UUID");
    if (!data.changes) return super._clean(data, options);
    deprecated("ActiveEffect changes; use system.changes");
    const { changes, ...rest } = data;
    const migrate = ({ mode = 2, ...change }) => ({ ...change, type: CHANGE_TYPES[mode] });
    return super._clean({ ...rest, system: { changes: changes.map(migrate) } }, options);
  }

  prepareBaseData() {
    this.statuses = new Set(this._source.statuses);
  }

  get active() {
    return !this.disabled;
  }

  get isTemporary() {
    const { value, seconds, rounds, turns } = this.duration;
    return Boolean(v14 ? value : seconds || rounds || turns || this.statuses.size);
  }

  get _showsIcon() {
    if (!v14 || this.showIcon === SHOW_ICON.CONDITIONAL) return this.isTemporary;
    return this.showIcon === SHOW_ICON.ALWAYS;
  }

  /** Whether a game system applies this change in its own way. */
  _isSystemsOwn(_change) {
    return false;
  }

  get _changes() {
    const changes = v14 ? this.system.changes : this.changes;
    return changes
      .filter((change) => !this._isSystemsOwn(change))
      .map((change) => {
        const type = v14 ? (change.type ?? "add") : CHANGE_TYPES[change.mode ?? 2];
        if (!OPERATIONS[type]) unmodelled(`the effect change ${JSON.stringify(change)}`);
        return { ...change, type, priority: change.priority ?? CHANGE_TYPES.indexOf(type) * 10 };
      });
  }
}

export class Item extends Document {
  static documentName = "Item";
  static embedded = { ActiveEffect: "effects" };
  static fields = { name: undefined, type: "", img: "icons/svg/item-bag.svg", system: {}, sort: 0 };

  get actor() {
    return this.parent;
  }
}

export class Actor extends Document {
  static documentName = "Actor";
  static embedded = { Item: "items", ActiveEffect: "effects" };
  static fields = {
    name: undefined,
    type: "character",
    img: PORTRAIT,
    system: {},
    folder: null,
    ownership: { default: 0 },
    prototypeToken: { name: "", texture: { src: PORTRAIT }, actorLink: false },
  };

  prepareEmbeddedDocuments() {
    this.prototypeToken.name ||= this.name;
    this.statuses = new Set(this.appliedEffects.flatMap((effect) => [...effect.statuses]));
    const changes = this.appliedEffects.flatMap((effect) => effect._changes);
    for (const { key, type, value } of changes.sort((a, b) => a.priority - b.priority)) {
      const current = getProperty(this, key);
      setProperty(this, key, OPERATIONS[type](current, castLike(current, value)));
    }
  }

  get appliedEffects() {
    const carried = this.items.contents.flatMap((item) => item.effects.filter((e) => e.transfer));
    return [...this.effects, ...carried].filter((effect) => effect.active);
  }

  get isToken() {
    return this.parent !== null;
  }

  get token() {
    return this.parent;
  }

  getDependentTokens({ scenes = game.scenes.contents, linked = false } = {}) {
    if (this.isToken) return [this.token];
    const tokens = [scenes].flat().flatMap((scene) => scene?.tokens.contents ?? []);
    return tokens.filter((token) => token.actorId === this.id && (!linked || token.actorLink));
  }

  getActiveTokens(linked = false, document = false) {
    const tokens = this.getDependentTokens({ linked }).filter((token) => token.object);
    return document ? tokens : tokens.map((token) => token.object);
  }

  async toggleStatusEffect(statusId, { active, overlay = false } = {}) {
    const status = Object.values(CONFIG.statusEffects).find(({ id }) => id === statusId);
    if (!status) throw new Error(`There is no status effect "${statusId}"`);
    const matches = ({ id, statuses }) =>
      status._id ? id === status._id : statuses.size === 1 && statuses.has(statusId);
    const existing = this.effects.filter(matches).map((effect) => effect.id);
    if (existing.length) {
      if (!active) await this.deleteEmbeddedDocuments("ActiveEffect", existing);
      return Boolean(active);
    }
    if (active === false) return undefined;
    const { id, hud: _hud, order: _order, ...data } = { showIcon: SHOW_ICON.ALWAYS, ...status };
    data.name = game.i18n.localize(status.name);
    data.statuses = [...new Set([id, ...(status.statuses ?? [])])];
    if (overlay) data["flags.core.overlay"] = true;
    return CONFIG.ActiveEffect.documentClass.create(data, { parent: this, keepId: true });
  }

  /** A bar is clamped before the hook, so only the hook's first argument has the true amount. */
  async modifyTokenAttribute(attribute, value, isDelta = false, isBar = true) {
    const found = getProperty(this.system, attribute);
    const current = isBar ? found.value : found;
    const wanted = isDelta ? current + value : value;
    if (wanted === current) return this;
    const updates = isBar
      ? { [`system.${attribute}.value`]: Math.clamp(wanted, 0, found.max) }
      : { [`system.${attribute}`]: wanted };
    const input = { attribute, value, isDelta, isBar };
    return Hooks.call("modifyTokenAttribute", input, updates, this) ? this.update(updates) : this;
  }
}
