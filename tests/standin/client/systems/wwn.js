/**
 * Worlds Without Number 2.0.0-alpha2, from `module/documents/actor.mjs`, and 1.6.1, from
 * `module/actor/entity.js`. Both have `module/combat/combatant.js`.
 */

import { Field, SchemaField, TypeDataModel } from "../fields.js";
import { config } from "../strict.js";
import { markup } from "../ui/dom.js";
import { damageCard, healthAt, narrowModifier, sixScores, weaponOf, whole } from "./common.js";

const early = config.system.version.startsWith("1.");
const SCORES = early ? "scores" : "abilities";
const HP = "system.hp.value";

class MonsterData extends TypeDataModel {
  static defineSchema() {
    const hp = new SchemaField({ value: whole(4), max: whole(4) });
    return early ? { hp } : { hp, combat: new Field({ initial: { soak: 0 } }) };
  }
}

class CharacterData extends TypeDataModel {
  static defineSchema() {
    return {
      ...MonsterData.defineSchema(),
      [SCORES]: sixScores({ value: whole(10, { min: 0 }) }),
      details: new SchemaField({ level: whole(1, { min: 1 }) }),
    };
  }

  prepareDerivedData() {
    for (const each of Object.values(this[SCORES])) each.mod = narrowModifier(each.value);
  }
}

class EarlyActor extends Actor {
  async applyDamage(amount = 0, multiplier = 1) {
    const { value, max } = this.system.hp;
    const left = value - Math.floor(parseInt(amount) * multiplier);
    const injures = game.settings.get("wwn", "replaceStrainWithWounds");
    if (injures && this.type === "character" && left < 0) this.applyWounds(-left);
    return this.update({ [HP]: Math.clamp(left, 0, max) });
  }

  async applyWounds(excess) {
    await ChatMessage.create({ content: markup`${this.name} rolls a wound at +${excess}.`.text });
  }
}

class WwnActor extends Actor {
  /** A listener may change the amount, or stop the blow. */
  async applyDamage(amount, multiplier = 1) {
    const rolled = Math.floor(amount * multiplier);
    const blow = { amount: rolled - Math.clamp(rolled, 0, this.system.combat.soak) };
    if (!Hooks.call("wwn.preApplyDamage", this, blow)) return;
    const { value, max } = this.system.hp;
    const left = Math.clamp(value - blow.amount, 0, max);
    await this.update({ [HP]: left });
    if (left === 0 && value > 0) Hooks.callAll("wwn.actorZeroHp", this, blow);
  }
}

class WwnCombatant extends CONFIG.Combatant.documentClass {
  get isDefeated() {
    return this.defeated || this.actor?.system.hp.value === 0;
  }
}

const card = damageCard((actor, amount) => actor.applyDamage(amount, 1));

/** Version 1 names the weapon, in `templates/chat/roll-attack.html`. */
function useCard(actor, { formula, ...details }) {
  const item = early && weaponOf(details);
  const content = markup`<div class="wwn chat-card item-card"
    data-actor-id="${item?.parent?.id ?? ""}" data-item-id="${item?.id ?? ""}">
    <div class="damage-roll"><h4 class="dice-total">${formula}</h4></div></div>`;
  return card.use(actor, formula, content.text);
}

export default {
  title: "Worlds Without Number",
  ...healthAt("hp"),
  init() {
    const off = { scope: "world", type: Boolean, default: false };
    if (early) game.settings.register("wwn", "replaceStrainWithWounds", off);
    Object.assign(CONFIG.Actor.dataModels, { character: CharacterData, monster: MonsterData });
    CONFIG.Actor.documentClass = early ? EarlyActor : WwnActor;
    CONFIG.Combatant.documentClass = WwnCombatant;
    Hooks.on("renderChatMessageHTML", card.addButton);
  },
  useCard,
  applyDamage: card.use,
};
