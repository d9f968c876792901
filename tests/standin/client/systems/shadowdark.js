/** Shadowdark 4.0.4, as far as hit points and defeat go. */

import { SchemaField, TypeDataModel } from "../fields.js";
import { showPortraits } from "../ui/chat.js";
import { element, markup } from "../ui/dom.js";
import { press, sixScores, weaponOf, whole } from "./common.js";

const ID = "shadowdark";

function shared() {
  const count = whole(0, { min: 0 });
  const attributes = new SchemaField({ hp: new SchemaField({ value: count, max: count }) });
  return { attributes, level: new SchemaField({ value: count }) };
}

class PlayerData extends TypeDataModel {
  static defineSchema() {
    return { ...shared(), abilities: sixScores({ value: whole(10, { min: 0 }) }) };
  }

  prepareDerivedData() {
    for (const each of Object.values(this.abilities)) {
      each.mod = Math.clamp(Math.floor((each.value - 10) / 2), -4, 4);
    }
  }
}

class NpcData extends TypeDataModel {
  static defineSchema() {
    return { ...shared(), abilities: sixScores({ mod: whole(0) }) };
  }
}

class ActorSD extends Actor {
  /** Awaits nothing that it starts. */
  async applyDamage(amount, multiplier = 1) {
    const { value, max } = this.system.attributes.hp;
    const left = Math.clamp(value - Math.floor(parseInt(amount) * multiplier), 0, max);
    this.update({ "system.attributes.hp.value": left });
    if (left === 0 && multiplier === 1) this._setDefeated();
  }

  async _setDefeated() {
    const statuses = this.type === "Player" ? ["prone", "unconscious"] : ["dead"];
    for (const combatant of game.combats.contents.flatMap((c) => c.getCombatantsByActor(this))) {
      combatant.update({ defeated: true });
      for (const id of statuses) this.toggleStatusEffect(id, { active: true, overlay: true });
    }
  }
}

class ChatMessageSD extends ChatMessage {
  get rollConfig() {
    return this.getFlag(ID, "rollConfig");
  }

  getRoll(type) {
    return this.rolls.find((roll) => roll.options.type === type);
  }

  async renderHTML() {
    const html = await super.renderHTML();
    if (!game.user.isGM || !this.getRoll("damage")) return html;
    const button = element(markup`<button type="button" data-action="apply-damage">Apply</button>`);
    button.addEventListener("click", (event) => this._onApplyDamage(event, button));
    html.append(button);
    return html;
  }

  async _onApplyDamage() {
    const { targetUuid, cast } = this.rollConfig;
    const { total } = this.getRoll("damage");
    const { actor } = await fromUuid(targetUuid);
    actor.applyDamage(cast?.damageType === "healing" ? -total : total);
    await this.setFlag(ID, "damageApplied", true);
  }
}

async function useCard(actor, { formula, critical = false, healing, ...details }) {
  const roll = await new Roll(formula, {}, { type: "damage", criticalHit: critical }).evaluate();
  const rollConfig = {
    targetUuid: actor.getDependentTokens()[0].uuid,
    itemUuid: weaponOf(details)?.uuid,
  };
  if (healing) rollConfig.cast = { damageType: "healing" };
  const message = await ChatMessage.create({ rolls: [roll], flags: { [ID]: { rollConfig } } });
  await press(message, "[data-action=apply-damage]");
}

export default {
  title: "Shadowdark RPG",
  primaryTokenAttribute: "attributes.hp",
  sheet: [
    { label: "HP", path: "system.attributes.hp.value" },
    { label: "Max", path: "system.attributes.hp.max" },
  ],
  init() {
    Object.assign(CONFIG.Actor.dataModels, { Player: PlayerData, NPC: NpcData });
    CONFIG.Actor.documentClass = ActorSD;
    CONFIG.ChatMessage.documentClass = ChatMessageSD;
    showPortraits();
  },
  useCard,
  applyDamage: (actor, formula) => useCard(actor, { formula }),
};
