/** Dragonbane 3.2, from `modules/actor.js`, `modules/chat.js` and `modules/data/actors/`. */

import { SchemaField, TypeDataModel } from "../fields.js";
import { damageCard, healthAt, scoresCalled, whole } from "./common.js";

const ATTRIBUTES = ["str", "con", "agl", "int", "wil", "cha"];

class MonsterData extends TypeDataModel {
  static defineSchema() {
    const points = whole(10, { min: 0 });
    return { hitPoints: new SchemaField({ value: points, base: points, max: points }) };
  }
}

class CharacterData extends TypeDataModel {
  static defineSchema() {
    const score = whole(10, { min: 1, max: 18 });
    return {
      ...MonsterData.defineSchema(),
      attributes: scoresCalled(ATTRIBUTES, { base: score, value: score }),
      deathRolls: new SchemaField({ failures: whole(0) }),
    };
  }
}

class DragonbaneActor extends Actor {
  prepareBaseData() {
    for (const each of Object.values(this.system.attributes ?? {})) each.value = each.base;
  }

  prepareDerivedData() {
    const { hitPoints, attributes } = this.system;
    hitPoints.max = attributes?.con.value ?? hitPoints.base;
    hitPoints.value = Math.min(hitPoints.value, hitPoints.max);
  }

  /** At 0 it makes no update. */
  async applyDamage(damage) {
    const { value, max } = this.system.hitPoints;
    const left = Math.clamp(value - damage, 0, max);
    if (left !== value) await this.update({ "system.hitPoints.value": left });
  }
}

/** With its automation of death switched off, which leaves these two. */
async function applyDamage(actor, damage) {
  const had = actor.system.hitPoints.value;
  await actor.applyDamage(damage);
  if (actor.type !== "character" || damage < had) return;
  const failures = Math.min(3, actor.system.deathRolls.failures + 1);
  if (had > 0) await actor.toggleStatusEffect("prone", { active: true });
  else await actor.update({ "system.deathRolls.failures": failures });
}

const card = damageCard(applyDamage);

export default {
  title: "Dragonbane",
  ...healthAt("hitPoints"),
  init() {
    Object.assign(CONFIG.Actor.dataModels, { character: CharacterData, monster: MonsterData });
    CONFIG.Actor.documentClass = DragonbaneActor;
    Hooks.on("renderChatMessageHTML", card.addButton);
  },
  applyDamage: card.use,
};
