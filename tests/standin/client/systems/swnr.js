/** Stars Without Number 2.3.0, from `module/helpers/chat.mjs` and `module/data/actors/`. */

import { SchemaField, TypeDataModel } from "../fields.js";
import { damageCard, healthAt, narrowModifier, sixScores, whole } from "./common.js";

class NpcData extends TypeDataModel {
  static defineSchema() {
    return { health: new SchemaField({ value: whole(10, { min: -20 }), max: whole(10) }) };
  }
}

class CharacterData extends TypeDataModel {
  static defineSchema() {
    return {
      ...NpcData.defineSchema(),
      stats: sixScores({ base: whole(9), boost: whole(0), temp: whole(0) }),
      level: new SchemaField({ value: whole(1) }),
    };
  }

  prepareDerivedData() {
    for (const stat of Object.values(this.stats)) {
      stat.total = stat.base + stat.boost + stat.temp;
      stat.mod = narrowModifier(stat.total);
    }
  }
}

/** No hook, and nothing that can be reached from outside. Defeat follows HP across 0. */
async function applyDamage(actor, amount) {
  const { value, max } = actor.system.health;
  const left = Math.clamp(value - amount, 0, max);
  await actor.update({ "system.health.value": left });
  if (left > 0 && value > 0) return;
  await game.combat?.getCombatantsByActor(actor)[0]?.update({ defeated: left === 0 });
  await actor.toggleStatusEffect("dead", { active: left === 0, overlay: true });
}

const card = damageCard(applyDamage);

export default {
  title: "Stars Without Number",
  ...healthAt("health"),
  init() {
    Object.assign(CONFIG.Actor.dataModels, { character: CharacterData, npc: NpcData });
    Hooks.on("renderChatMessageHTML", card.addButton);
  },
  applyDamage: card.use,
};
