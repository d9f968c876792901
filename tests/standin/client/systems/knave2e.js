/** Knave 2e 0.4.0, from `module/documents/actor.mjs` and `module/data/`. It has no damage button. */

import { SchemaField, TypeDataModel } from "../fields.js";
import { healthAt, scoresCalled, whole } from "./common.js";

const ABILITIES = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];

const pool = (initial, min) =>
  new SchemaField({ value: whole(initial, { min }), max: whole(initial, { min: 0 }) });

class MonsterData extends TypeDataModel {
  static defineSchema() {
    return { hitPoints: pool(1, 0), level: whole(1, { min: 1 }) };
  }
}

class CharacterData extends TypeDataModel {
  static defineSchema() {
    return {
      ...MonsterData.defineSchema(),
      hitPoints: pool(1, -999),
      wounds: pool(10, 0),
      abilities: scoresCalled(ABILITIES, { value: whole(0) }),
    };
  }

  /** HP that is stored below 0 is shown as 0, and as so many wounds. */
  prepareDerivedData() {
    const { hitPoints, wounds } = this;
    wounds.value = Math.max(0, wounds.value + Math.min(0, hitPoints.value));
    hitPoints.value = Math.clamp(hitPoints.value, 0, hitPoints.max);
  }
}

class KnaveActor extends Actor {
  /** What a character's bar loses past 0 comes off its wounds. */
  async modifyTokenAttribute(attribute, value, isDelta = false, isBar = true) {
    const isBlow = attribute === "hitPoints" && this.type === "character" && isDelta && value < 0;
    if (!isBlow) return super.modifyTokenAttribute(attribute, value, isDelta, isBar);
    const { hitPoints, wounds } = this.system;
    const left = hitPoints.value + value;
    return this.update({
      "system.hitPoints.value": Math.max(0, left),
      ...(left <= 0 && { "system.wounds.value": Math.max(0, wounds.value + left) }),
    });
  }
}

export default {
  title: "Knave Second Edition",
  ...healthAt("hitPoints"),
  init() {
    Object.assign(CONFIG.Actor.dataModels, { character: CharacterData, monster: MonsterData });
    CONFIG.Actor.documentClass = KnaveActor;
  },
};
