/** D&D 5e's statuses and effects: riders, and the effect that holds the level of exhaustion. */

import { Field, TypeDataModel } from "../fields.js";
import { status } from "../statuses.js";
import { config } from "../strict.js";
import { isNewerVersion } from "../utils.js";
import { whole } from "./common.js";
import { changesRoll, six } from "./dnd5e-rolls.js";

export const EXHAUSTION = "system.attributes.exhaustion";
const LEVELS = 6;
const STATUSES = `dead stable sleeping concentrating bleeding blinded deafened exhaustion
  frightened incapacitated poisoned prone silenced stunned unconscious`.split(/\s+/);
const IMPLIED = {
  stunned: { statuses: ["incapacitated"] },
  unconscious: { statuses: ["incapacitated"], riders: ["prone"] },
};

export const fixedId = (id) => `dnd5e${id}`.slice(0, 16).padEnd(16, "0");

export function statusEffect(id) {
  const { name, img } = status(id);
  return { _id: fixedId(id), name, img, statuses: [id, ...(IMPLIED[id]?.statuses ?? [])] };
}

export const addEffects = (actor, data) =>
  actor.createEmbeddedDocuments("ActiveEffect", data, { keepId: true });

/** Whoever makes an effect with a status also makes its riders, and nothing takes them away. */
function missingRiders({ statuses, parent }) {
  const riders = [...statuses].flatMap((id) => IMPLIED[id]?.riders ?? []);
  return riders.filter((id) => !parent.effects.has(fixedId(id))).map(statusEffect);
}

const exhaustionOn = (actor) => actor.effects.get(fixedId("exhaustion"));
export const exhaustionLevel = (actor) => exhaustionOn(actor)?._level ?? 0;

/** A level below 1 is no effect at all. Only version 6 stops at the last. */
export function setExhaustion(actor, level) {
  const effect = exhaustionOn(actor);
  if (level < 1) return effect?.delete();
  const data = six
    ? { system: { level: Math.min(level, LEVELS) } }
    : { flags: { dnd5e: { exhaustionLevel: level } } };
  if (effect) return effect.update(data);
  return addEffects(actor, [{ ...statusEffect("exhaustion"), ...data }]);
}

class BaseEffect extends ActiveEffect {
  /** A status's `riders` is no field of an effect. */
  static _clean({ riders: _riders, ...data }, options) {
    return super._clean(data, options);
  }

  get isSuppressed() {
    return this.parent?.documentName === "Item" && this.parent.areEffectsSuppressed;
  }

  get active() {
    return super.active && !this.isSuppressed;
  }

  getDependents() {
    const actors = new Set([...game.actors, ...canvas.scene.tokens.map(({ actor }) => actor)]);
    const effects = [...actors].flatMap((actor) => actor?.effects.contents ?? []);
    return effects.filter((effect) => effect.flags.dnd5e?.dependentOn === this.uuid);
  }

  get _level() {
    if (this.id !== fixedId("exhaustion")) return 0;
    return (six ? this.system.level : this.getFlag("dnd5e", "exhaustionLevel")) ?? 1;
  }

  get _storedChanges() {
    return this._source.changes ?? this._source.system.changes;
  }

  _isSystemsOwn(change) {
    return changesRoll(change);
  }

  prepareDerivedData() {
    if (this._level >= LEVELS) this.statuses.add("dead");
  }

  /** The stored level follows the effect only as it comes and goes. */
  async _onCreate(_data, _options, userId) {
    if (userId !== game.user.id) return;
    if (this._level && !this.parent._source.system.attributes.exhaustion)
      this.parent.update({ [EXHAUSTION]: 1 });
    await this._addRiders();
  }

  _onDelete(_options, userId) {
    if (game.user === game.users.activeGM) for (const each of this.getDependents()) each.delete();
    if (userId === game.user.id && this._level) this.parent.update({ [EXHAUSTION]: 0 });
  }
}

class Effect5 extends BaseEffect {
  async createRiderConditions() {
    return addEffects(this.parent, missingRiders(this));
  }

  _addRiders() {
    return this.createRiderConditions();
  }
}

class Effect6 extends BaseEffect {
  /** An effect with a status's id is a condition. To 6.0.3, having no id matches having none. */
  static _clean(data, options = {}) {
    const compared = data._id || isNewerVersion("6.0.4", config.system.version);
    const isStatus =
      compared && Object.values(CONFIG.statusEffects).some((e) => e._id === data._id);
    if (options.partial || data.type === "condition" || !isStatus)
      return super._clean(data, options);
    const system = { ...data.system, type: data.statuses[0] };
    return super._clean({ ...data, type: "condition", system }, options);
  }

  async _addRiders() {
    const { statuses, parent } = this;
    if (["dead", "incapacitated"].some((id) => statuses.has(id)))
      await parent.promptConcentrationEnd();
    for (const { data } of await this.system.collectRiders()) await addEffects(parent, data);
  }
}

class EffectData extends TypeDataModel {
  static defineSchema() {
    return { changes: new Field({ initial: [] }) };
  }

  async collectRiders() {
    return [{ parent: this.parent.parent, data: missingRiders(this.parent) }];
  }
}

class BaseEffectData extends EffectData {}

class ConditionData extends EffectData {
  static defineSchema() {
    return { ...super.defineSchema(), level: whole(null, { min: 1 }), type: new Field() };
  }
}

export function startEffects() {
  CONFIG.ActiveEffect.documentClass = six ? Effect6 : Effect5;
  if (six)
    Object.assign(CONFIG.ActiveEffect.dataModels, {
      base: BaseEffectData,
      condition: ConditionData,
    });
  CONFIG.DND5E = { conditionTypes: { exhaustion: { levels: LEVELS } } };
  Hooks.once("i18nInit", () => {
    CONFIG.statusEffects = STATUSES.map((id) => ({
      ...status(id),
      _id: fixedId(id),
      ...IMPLIED[id],
    }));
  });
}
