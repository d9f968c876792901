/** D&D 5e, 5.3.3 and 6.0, as far as hit points, death saves, conditions and rests go. */

import { BooleanField, Field, SchemaField, StringField, TypeDataModel } from "../fields.js";
import { status } from "../statuses.js";
import { config, unmodelled } from "../strict.js";
import { showPortraits } from "../ui/chat.js";
import { element, markup } from "../ui/dom.js";
import { getProperty, isNewerVersion, setProperty } from "../utils.js";
import { press, select, selected, sixScores, whole } from "./common.js";
import { revert, summon, transform } from "./dnd5e-forms.js";
import { startMidi } from "./dnd5e-midi.js";
import { CharacterActorSheet } from "./dnd5e-sheet.js";

const ID = "dnd5e";
const HP = "system.attributes.hp";
const DEATH = "system.attributes.death";
const EXHAUSTION = "system.attributes.exhaustion";
const six = !isNewerVersion("6.0.0", config.system.version);
const REST_MINUTES = { normal: [60, 480], gritty: [480, 10080], epic: [1, 60] };
const STATUSES = `dead stable sleeping concentrating bleeding blinded deafened exhaustion
  frightened incapacitated poisoned prone silenced stunned unconscious`.split(/\s+/);
const IMPLIED = {
  stunned: { statuses: ["incapacitated"] },
  unconscious: { statuses: ["incapacitated"], riders: ["prone"] },
};

const fixedId = (id) => `${ID}${id}`.slice(0, 16).padEnd(16, "0");
const setting = (key) => game.settings.get(ID, key);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const formula = () => new StringField({ initial: "" });

/** Any dice make the whole of it 0. Only sums are modelled. */
function simplifyBonus(bonus, data) {
  const text = String(bonus).replace(/@([\w.]+)/g, (_, path) => getProperty(data, path) ?? 0);
  if (/d\d/.test(text)) return 0;
  if (/[^\d\s+-]/.test(text)) unmodelled(`the bonus "${bonus}"`);
  const signed = (term) => (-1) ** (term.split("-").length - 1) * Number(term.match(/\d+/));
  return sum((text.match(/\D*\d+/g) ?? []).map(signed));
}

class ConsumableData extends TypeDataModel {
  static defineSchema() {
    const autoDestroy = new BooleanField({ initial: false });
    return {
      type: new Field({ initial: {} }),
      quantity: whole(1, { min: 0 }),
      uses: new SchemaField({ max: formula(), spent: whole(0, { min: 0 }), autoDestroy }),
    };
  }

  prepareDerivedData() {
    const { uses } = this;
    uses.max &&= simplifyBonus(uses.max, {});
    uses.value = uses.max ? Math.clamp(uses.max - uses.spent, 0, uses.max) : 0;
  }
}

class CreatureData extends TypeDataModel {
  static defineSchema() {
    const count = (initial) => whole(initial, { min: 0 });
    const hp = { value: count(null), max: count(null), temp: count(0), tempmax: whole(0) };
    const death = new SchemaField({
      success: count(0),
      failure: count(0),
      bonuses: new SchemaField({ save: formula() }),
      roll: new SchemaField({ mode: whole(0) }),
    });
    const types = () => new SchemaField({ value: new Field({ initial: [] }) });
    return {
      attributes: new SchemaField({ hp: new SchemaField(hp), death, exhaustion: count(0) }),
      bonuses: new SchemaField({ abilities: new SchemaField({ save: formula() }) }),
      skills: new SchemaField({ med: new SchemaField({ value: count(0) }) }),
      abilities: sixScores({ value: count(10) }),
      traits: new SchemaField({ dr: types(), di: types() }),
    };
  }

  prepareDerivedData() {
    for (const each of Object.values(this.abilities)) each.mod = Math.floor((each.value - 10) / 2);
    const { hp } = this.attributes;
    const classes = this.parent.items.filter((item) => item.type === "class");
    this.details = { level: sum(classes.map((item) => item.system.levels)) };
    this.attributes.prof = Math.floor((Math.max(this.details.level, 1) + 7) / 4);
    this.skills.med.total = this.abilities.wis.mod + this.skills.med.value * this.attributes.prof;
    // The level that counts is the effect's, which follows the stored one.
    const exhausted = this.parent.effects.get(fixedId("exhaustion"));
    this.attributes.exhaustion = exhausted?.getFlag(ID, "exhaustionLevel") ?? 0;
    hp.max ??= sum(classes.map((item) => item.system.hitPoints + this.abilities.con.mod));
    hp.effectiveMax = Math.max(hp.max + hp.tempmax, 0);
    hp.value = Math.min(hp.value, hp.effectiveMax);
  }
}

class Actor5e extends Actor {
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

  getRollData() {
    return { ...this.system };
  }

  addRollExhaustion(parts, data) {
    const { exhaustion } = this.system.attributes;
    if (setting("rulesVersion") !== "modern" || !exhaustion) return;
    parts.push("@exhaustion");
    data.exhaustion = -2 * exhaustion;
  }

  async rollDeathSave() {
    const { hp, death } = this.system.attributes;
    if (hp.value > 0) return null;
    const roll = await new Roll("1d20").evaluate();
    await roll.toMessage({ flavor: "Death save" });
    const tally = roll.total >= 10 ? "success" : "failure";
    const counted = { [`${DEATH}.${tally}`]: death[tally] + 1 };
    await this.update(roll.total === 20 ? { [`${HP}.value`]: 1 } : counted);
    return [roll];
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

  async _onUpdateExhaustion(level) {
    const effect = this.effects.get(fixedId("exhaustion"));
    const flags = { [ID]: { exhaustionLevel: level } };
    if (level < 1) return effect?.delete();
    if (effect) return effect.update({ flags });
    return addEffects(this, [{ ...statusEffect("exhaustion"), flags }]);
  }

  async _preUpdate(changed, options) {
    if (this.system.attributes.hp.value <= 0 && getProperty(changed, `${HP}.value`) > 0) {
      for (const tally of ["success", "failure"]) setProperty(changed, `${DEATH}.${tally}`, 0);
    }
    setProperty(options, "dnd5e.hp", { ...this.system.attributes.hp });
  }

  async _onUpdate(changed, options, userId) {
    if (userId !== game.user.id) return;
    const level = getProperty(changed, EXHAUSTION);
    if (Number.isFinite(level)) this._onUpdateExhaustion(level);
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

class Actor6 extends Actor5e {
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
  const result = { type, updateData };
  if (!Hooks.call("dnd5e.preRestCompleted", actor, result, details)) return result;
  await actor.update(result.updateData, { isRest: true });
  Hooks.callAll("dnd5e.restCompleted", actor, result, details);
  return result;
}

function statusEffect(id) {
  const { name, img } = status(id);
  return { _id: fixedId(id), name, img, statuses: [id, ...(IMPLIED[id]?.statuses ?? [])] };
}

const addEffects = (actor, data) =>
  actor.createEmbeddedDocuments("ActiveEffect", data, { keepId: true });

/** Whoever makes an effect with a status also makes its riders, and nothing takes them away. */
function missingRiders({ statuses, parent }) {
  const riders = [...statuses].flatMap((id) => IMPLIED[id]?.riders ?? []);
  return riders.filter((id) => !parent.effects.has(fixedId(id))).map(statusEffect);
}

class BaseEffect extends ActiveEffect {
  /** A status's `riders` is no field of an effect. */
  static _clean({ riders: _riders, ...data }, options) {
    return super._clean(data, options);
  }
}

class Effect5e extends BaseEffect {
  async createRiderConditions() {
    return addEffects(this.parent, missingRiders(this));
  }

  async _onCreate(_data, _options, userId) {
    if (userId === game.user.id) await this.createRiderConditions();
  }
}

class Effect6 extends BaseEffect {
  async collectRiderConditions() {
    return [{ parent: this.parent, data: missingRiders(this) }];
  }

  async _onCreate(_data, _options, userId) {
    if (userId !== game.user.id) return;
    for (const { parent, data } of await this.collectRiderConditions())
      await addEffects(parent, data);
  }
}

function addTray(message, html) {
  if (!game.user.isGM || !message.rolls.some((roll) => roll.options.type)) return;
  const parts = message.rolls.map(({ total, options }) => ({
    value: Math.max(0, total),
    type: options.type,
    properties: new Set(options.properties),
  }));
  const options = { multiplier: 1, isDelta: true, originatingMessage: message, origin: message };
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
  Object.assign(CONFIG.Actor.dataModels, { character: CreatureData, npc: CreatureData });
  CONFIG.Item.dataModels.consumable = ConsumableData;
  globalThis.dnd5e = { utils: { simplifyBonus } };
  Object.assign(globalThis.standin, { summon });
  CONFIG.Actor.documentClass = six ? Actor6 : Actor5e;
  CONFIG.ActiveEffect.documentClass = six ? Effect6 : Effect5e;
  CONFIG.time.roundTime = 6;
  const choice = (key, value) =>
    game.settings.register(ID, key, { scope: "world", type: String, default: value });
  choice("restVariant", "normal");
  choice("rulesVersion", "modern");
  // The system starts with "player". The sample world has Bloodied switched off.
  choice("bloodied", "none");
  if (six) choice("autoApplyDowned", "none");
  startMidi();
  showPortraits((message) => message.isContentVisible);
  Hooks.on("renderChatMessageHTML", addTray);
  Hooks.once("i18nInit", () => {
    CONFIG.statusEffects = STATUSES.map((id) => ({
      ...status(id),
      _id: fixedId(id),
      ...IMPLIED[id],
    }));
  });
}

export default {
  title: "Dungeons & Dragons Fifth Edition",
  primaryTokenAttribute: "attributes.hp",
  sheet: [
    { label: "HP", path: `${HP}.value` },
    { label: "Temp", path: `${HP}.temp` },
  ],
  init,
  useCard,
  applyDamage: (actor, formula) => useCard(actor, { formula }),
};
