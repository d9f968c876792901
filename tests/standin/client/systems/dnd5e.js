/** D&D 5e, 5.3.3 and 6.0, as far as hit points, death saves, conditions and rests go. */

import { BooleanField, Field, SchemaField, TypeDataModel } from "../fields.js";
import { deprecated } from "../strict.js";
import { showPortraits } from "../ui/chat.js";
import { element, markup } from "../ui/dom.js";
import { getProperty, setProperty } from "../utils.js";
import { press, select, selected, sixScores, whole } from "./common.js";
import {
  addEffects,
  EXHAUSTION,
  exhaustionLevel,
  fixedId,
  setExhaustion,
  startEffects,
  statusEffect,
} from "./dnd5e-effects.js";
import { revert, summon, transform } from "./dnd5e-forms.js";
import { recoveredUses, startItems } from "./dnd5e-items.js";
import { startMidi } from "./dnd5e-midi.js";
import {
  abilityFields,
  applyRollChanges,
  changesRoll,
  D20RollModificationField,
  deathFields,
  globalFields,
  prepareAbilities,
  prepareMedicine,
  simplifyBonus,
  six,
  skillFields,
} from "./dnd5e-rolls.js";
import { rollDeathSave, rollSavingThrow } from "./dnd5e-saves.js";
import { CharacterActorSheet, startSheets } from "./dnd5e-sheet.js";

const ID = "dnd5e";
const HP = "system.attributes.hp";
const DEATH = "system.attributes.death";
const REST_MINUTES = { normal: [60, 480], gritty: [480, 10080], epic: [1, 60] };

const setting = (key) => game.settings.get(ID, key);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

class CreatureData extends TypeDataModel {
  static defineSchema() {
    const count = (initial) => whole(initial, { min: 0 });
    const hp = { value: count(null), max: count(null), temp: count(0), tempmax: whole(0) };
    const death = new SchemaField({ success: count(0), failure: count(0), ...deathFields() });
    const types = () => new SchemaField({ value: new Field({ initial: [] }) });
    return {
      attributes: new SchemaField({
        hp: new SchemaField(hp),
        death,
        exhaustion: count(0),
        ...this._ownAttributes(),
      }),
      ...globalFields(),
      skills: new SchemaField({ med: new SchemaField({ value: count(0), ...skillFields() }) }),
      abilities: sixScores({ value: count(10), ...abilityFields() }),
      traits: new SchemaField({ dr: types(), di: types(), ci: types() }),
    };
  }

  static _ownAttributes() {
    return {};
  }

  prepareDerivedData() {
    for (const each of Object.values(this.abilities)) each.mod = Math.floor((each.value - 10) / 2);
    const { hp } = this.attributes;
    const classes = this.parent.items.filter((item) => item.type === "class");
    this.details = { level: sum(classes.map((item) => item.system.levels)) };
    this.attributes.prof = Math.floor((Math.max(this.details.level, 1) + 7) / 4);
    this.attributes.exhaustion = exhaustionLevel(this.parent);
    const hindered = this.parent.statuses.has("poisoned") || feltExhaustion(this, "legacy") >= 1;
    prepareAbilities(this, { check: hindered, save: feltExhaustion(this, "legacy") >= 3 });
    prepareMedicine(this);
    hp.max ??= sum(classes.map((item) => item.system.hitPoints + this.abilities.con.mod));
    if (feltExhaustion(this, "legacy") >= 4) hp.max = Math.floor(hp.max / 2);
    hp.effectiveMax = Math.max(hp.max + hp.tempmax, 0);
    hp.value = Math.min(hp.value, hp.effectiveMax);
  }
}

class CharacterData extends CreatureData {
  static _ownAttributes() {
    return { inspiration: new BooleanField({ initial: false }) };
  }
}

/** Each edition has its own effects of exhaustion, and the immune feel none. */
const feltExhaustion = ({ attributes, traits }, edition) =>
  setting("rulesVersion") === edition && !traits.ci.value.includes("exhaustion")
    ? attributes.exhaustion
    : 0;

class Actor5e extends Actor {
  prepareEmbeddedDocuments() {
    super.prepareEmbeddedDocuments();
    const changes = this.appliedEffects.flatMap((effect) => effect._storedChanges);
    applyRollChanges(this, changes.filter(changesRoll));
  }

  get sheet() {
    return new CharacterActorSheet({ actorUuid: this.uuid });
  }

  /** The bar shows temporary HP as part of its value. */
  async modifyTokenAttribute(attribute, value, isDelta, isBar) {
    if (attribute !== "attributes.hp") {
      return super.modifyTokenAttribute(attribute, value, isDelta, isBar);
    }
    const { hp } = this.system.attributes;
    return this.applyDamage(isDelta ? -value : hp.value + hp.temp - value, { isDelta });
  }

  calculateDamage(given, options = {}) {
    const { dr, di } = this.system.traits;
    const parts = given.map((part) => {
      let value = di.value.includes(part.type) ? 0 : part.value * (options.multiplier ?? 1);
      if (dr.value.includes(part.type)) value = Math.trunc(value / 2);
      return { ...part, value: part.type === "healing" ? -value : value };
    });
    const total = (test) => sum(parts.filter(test).map((part) => part.value));
    parts.amount = Math.trunc(total((part) => part.type !== "temphp"));
    parts.temp = total((part) => part.type === "temphp");
    return Hooks.call("dnd5e.calculateDamage", this, parts, options) && parts;
  }

  async applyDamage(given, options = {}) {
    const parts = this.calculateDamage(Array.isArray(given) ? given : [{ value: given }], options);
    if (!parts) return this;
    const { amount } = parts;
    const { hp } = this.system.attributes;
    const soaked = Math.clamp(amount, 0, hp.temp ?? 0);
    const updates = {
      [`${HP}.temp`]: Math.max(hp.temp - soaked, parts.temp),
      [`${HP}.tempmax`]: hp.tempmax,
      [`${HP}.value`]: Math.clamp(hp.value - amount + soaked, 0, hp.effectiveMax),
    };
    if (!Hooks.call("dnd5e.preApplyDamage", this, amount, updates, options)) return this;
    const input = { attribute: "attributes.hp", value: amount, isDelta: false, isBar: true };
    if (!Hooks.call("modifyTokenAttribute", input, updates)) return this;
    await this.update(updates);
    Hooks.callAll("dnd5e.applyDamage", this, amount, options);
    return this;
  }

  transformInto(source, settings, options = {}) {
    return transform(this, source, settings, options);
  }

  revertOriginalForm() {
    return revert(this);
  }

  getRollData({ roll } = {}) {
    return { ...this.system, ...(six && roll && { roll: {} }) };
  }

  rollSavingThrow(config = {}, dialog = {}, message = {}) {
    return rollSavingThrow(this, config, dialog, message);
  }

  rollDeathSave(config = {}, dialog = {}, message = {}) {
    return rollDeathSave(this, config, dialog, message);
  }

  get concentration() {
    return { effects: new Set(this.effects.filter((each) => each.statuses.has("concentrating"))) };
  }

  async beginConcentrating({ item }) {
    await this.endConcentration();
    const { _id, name, ...status } = statusEffect("concentrating");
    const flags = { [ID]: { item: { type: item.type, id: item.id, uuid: item.uuid } } };
    const data = { ...status, name: `${name}: ${item.name}`, origin: item.uuid, flags };
    return (await this.createEmbeddedDocuments("ActiveEffect", [data]))[0];
  }

  async endConcentration(target) {
    const ended = [];
    for (const effect of this.concentration.effects) {
      if (target && ![effect, effect.id].includes(target)) continue;
      if (!Hooks.call("dnd5e.preEndConcentration", this, effect)) continue;
      ended.push(await effect.delete());
      Hooks.callAll("dnd5e.endConcentration", this, effect);
    }
    return ended;
  }

  async rollHitDie() {
    const rolls = [await new Roll("1d10").evaluate()];
    const { value, effectiveMax } = this.system.attributes.hp;
    const updates = { actor: { [`${HP}.value`]: Math.min(value + rolls[0].total, effectiveMax) } };
    if (!Hooks.call("dnd5e.rollHitDieV2", rolls, { subject: this, updates })) return null;
    await this.update(updates.actor);
    return rolls;
  }

  shortRest() {
    return rest(this, "short", {});
  }

  longRest() {
    const { hp, exhaustion } = this.system.attributes;
    const filled = { [`${HP}.value`]: hp.max, [`${HP}.temp`]: 0, [`${HP}.tempmax`]: 0 };
    return rest(this, "long", { ...filled, [EXHAUSTION]: Math.max(0, exhaustion - 1) });
  }

  async updateBloodied() {
    const { value, effectiveMax } = this.system.attributes.hp;
    if (!effectiveMax || setting("bloodied") === "none") return;
    const effect = this.effects.get(fixedId("bloodied"));
    if (value > effectiveMax / 2) return effect?.delete();
    return effect ?? addEffects(this, [statusEffect("bloodied")]);
  }

  async _preUpdate(changed, options) {
    if (this.system.attributes.hp.value <= 0 && getProperty(changed, `${HP}.value`) > 0) {
      for (const tally of ["success", "failure"]) setProperty(changed, `${DEATH}.${tally}`, 0);
    }
    if (Number.isFinite(getProperty(changed, EXHAUSTION)))
      setProperty(options, "dnd5e.originalExhaustion", this.system.attributes.exhaustion);
    setProperty(options, "dnd5e.hp", { ...this.system.attributes.hp });
  }

  async _onUpdate(changed, options, userId) {
    if (userId !== game.user.id) return;
    this._onUpdateExhaustion(changed, options);
    if (!getProperty(changed, HP)) return;
    const { value, temp } = this.system.attributes.hp;
    const { hp, concentrationCheck } = options.dnd5e;
    await this.updateBloodied();
    if (six) await this.updateDowned();
    const hurt = value + temp < hp.value + hp.temp && !options.isRest;
    if (!hurt || concentrationCheck === false || !this.statuses.has("concentrating")) return;
    await ChatMessage.create({ content: "Concentration check" });
  }
}

class Actor5 extends Actor5e {
  addRollExhaustion(parts, data) {
    const level = feltExhaustion(this.system, "modern");
    if (!level) return;
    parts.push("@exhaustion");
    data.exhaustion = -2 * level;
  }

  async _onUpdateExhaustion(changed) {
    const level = getProperty(changed, EXHAUSTION);
    if (Number.isFinite(level)) await setExhaustion(this, level);
  }
}

class Actor6 extends Actor5e {
  get conditionRollReduction() {
    return 0 - 2 * feltExhaustion(this.system, "modern");
  }

  addRollExhaustion(parts, data) {
    deprecated("addRollExhaustion, which D&D 5e drops in 6.2");
    this.addConditionRollReduction(parts, data);
  }

  addConditionRollReduction(parts, data) {
    if (!this.conditionRollReduction) return;
    parts.push("@reductions.exhaustion");
    data.reductions = { exhaustion: this.conditionRollReduction };
  }

  /** The effect moves by as much as the update differs from the level when it was sent. */
  async _onUpdateExhaustion(changed, options) {
    const by = getProperty(changed, EXHAUSTION) - options.dnd5e?.originalExhaustion;
    if (by) setExhaustion(this, exhaustionLevel(this) + by);
  }

  /** The token's HUD moves the effect, and leaves the stored level as it was. */
  async toggleStatusEffect(id, options = {}) {
    if (id !== "exhaustion") return super.toggleStatusEffect(id, options);
    return setExhaustion(this, exhaustionLevel(this) + (options.levels ?? 1));
  }

  async promptConcentrationEnd() {
    if (!this.statuses.has("concentrating")) return;
    const owners = game.users.filter((user) => this.testUserPermission(user, "OWNER"));
    await ChatMessage.create({
      content: "End concentration?",
      whisper: owners.map(({ id }) => id),
    });
  }

  async updateDowned() {
    const own = this.effects.filter((effect) => effect.getFlag(ID, "autoDowned"));
    if (this.system.attributes.hp.value) return Promise.all(own.map((effect) => effect.delete()));
    const isCharacter = this.type === "character";
    const wanted = isCharacter ? ["all"] : ["deadOnly", "npcs", "all"];
    const fighting = game.combat?.getCombatantsByActor(this).length;
    if (own.length || !fighting || !wanted.includes(setting("autoApplyDowned"))) return;
    const effect = statusEffect(isCharacter ? "unconscious" : "dead");
    return addEffects(this, [{ ...effect, flags: { [ID]: { autoDowned: true } } }]);
  }
}

async function rest(actor, type, updateData) {
  const details = { type, duration: REST_MINUTES[setting("restVariant")][Number(type === "long")] };
  if (!Hooks.call(`dnd5e.pre${type === "long" ? "Long" : "Short"}Rest`, actor, details)) return;
  const result = { type, updateData, updateItems: recoveredUses(actor, type) };
  if (!Hooks.call("dnd5e.preRestCompleted", actor, result, details)) return result;
  await actor.update(result.updateData, { isRest: true });
  await actor.updateEmbeddedDocuments("Item", result.updateItems, { isRest: true });
  Hooks.callAll("dnd5e.restCompleted", actor, result, details);
  return result;
}

function addTray(message, html) {
  if (!game.user.isGM || !message.rolls.some((roll) => roll.options.type)) return;
  const parts = message.rolls.map(({ total, options }) => ({
    value: Math.max(0, total),
    type: options.type,
    properties: new Set(options.properties),
  }));
  const options = { multiplier: 1, isDelta: true, origin: message };
  if (!six) options.originatingMessage = message;
  const button = element(markup`<button type="button" class="apply-damage">Apply</button>`);
  button.addEventListener("click", async () => {
    for (const actor of selected()) await actor.applyDamage(parts, { ...options });
  });
  html.append(button);
}

async function useCard(actor, { formula, type = "slashing", critical, healing, magical, plus }) {
  const shared = { isCritical: Boolean(critical), properties: magical ? ["mgc"] : [] };
  const parts = [{ formula, type: healing ? "healing" : type }, ...(plus ? [plus] : [])];
  const rolls = parts.map((part) => new Roll(part.formula, {}, { ...shared, type: part.type }));
  for (const roll of rolls) await roll.evaluate();
  select(actor);
  await press(await ChatMessage.create({ rolls }), ".apply-damage");
}

function init() {
  Object.assign(CONFIG.Actor.dataModels, { character: CharacterData, npc: CreatureData });
  globalThis.dnd5e = {
    utils: { simplifyBonus },
    dataModels: { shared: six ? { D20RollModificationField } : {} },
  };
  Object.assign(globalThis.standin, { summon });
  CONFIG.Actor.documentClass = six ? Actor6 : Actor5;
  CONFIG.time.roundTime = 6;
  const choice = (key, value) =>
    game.settings.register(ID, key, { scope: "world", type: String, default: value });
  choice("restVariant", "normal");
  choice("rulesVersion", "modern");
  // The system starts with "player". The sample world has Bloodied switched off.
  choice("bloodied", "none");
  if (six) choice("autoApplyDowned", "none");
  startEffects();
  startItems();
  startMidi();
  startSheets();
  showPortraits((message) => message.isContentVisible);
  Hooks.on("renderChatMessageHTML", addTray);
}

export default {
  title: "Dungeons & Dragons Fifth Edition",
  primaryTokenAttribute: "attributes.hp",
  sheet: [
    { label: "HP", path: `${HP}.value` },
    { label: "Temp", path: `${HP}.temp` },
  ],
  hasWindow: true,
  init,
  useCard,
  applyDamage: (actor, formula) => useCard(actor, { formula }),
};
