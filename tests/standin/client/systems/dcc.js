/**
 * Dungeon Crawl Classics 0.70.46, from `module/actor.js`, `module/chat.js`, `module/death-clock.mjs`
 * and `module/chat-and-hook-wiring.mjs`.
 */

import { SchemaField, TypeDataModel } from "../fields.js";
import { status } from "../statuses.js";
import { menuEntry } from "../ui/context-menu.js";
import { $, markup } from "../ui/dom.js";
import { getProperty } from "../utils.js";
import {
  basicModifier,
  healthAt,
  scoresCalled,
  select,
  selected,
  weaponOf,
  whole,
} from "./common.js";

const HP = "system.attributes.hp.value";
const ABILITIES = ["str", "agl", "sta", "per", "int", "lck"];

class ActorData extends TypeDataModel {
  static defineSchema() {
    const inside = (key, fields) => new SchemaField({ [key]: new SchemaField(fields) });
    return {
      abilities: scoresCalled(ABILITIES, { value: whole(10, { min: 0 }), max: whole(10) }),
      attributes: inside("hp", { value: whole(10), max: whole(10) }),
      details: inside("level", { value: whole(0, { min: 0 }) }),
    };
  }

  prepareDerivedData() {
    for (const each of Object.values(this.abilities)) each.mod = basicModifier(each.value);
  }
}

class DccActor extends Actor {
  /** Damage has no floor. It announces the change before it makes it. */
  async applyDamage(amount, multiplier) {
    const { value, max } = this.system.attributes.hp;
    const left = Math.min(value - amount * multiplier, Math.max(value, max));
    if (left !== value) await ChatMessage.create({ content: `HP changes by ${left - value}.` });
    return this.update({ [HP]: left });
  }
}

const isOn = (key) => game.settings.get("dcc", key) && game.users.activeGM === game.user;
const dyingEffect = (actor) => actor.effects.find((effect) => effect.statuses.has("dying"));
const level = (actor) => actor.system.details.level.value;

async function markDead(actor, dead) {
  if (actor.statuses.has("dead") !== dead)
    await actor.toggleStatusEffect("dead", { active: dead, overlay: true });
  for (const combatant of game.combat?.getCombatantsByActor(actor) ?? [])
    await combatant.update({ defeated: dead });
}

/** It has the real listener's name, which is all that can be seen of that from outside. */
async function onUpdateActorComposed(actor, changed) {
  const hp = getProperty(changed, HP);
  if (hp === undefined) return;
  if (actor.type === "NPC" && hp <= 0 && isOn("autoApplyDeadStatus")) await markDead(actor, true);
  if (actor.type !== "Player" || !isOn("enableDeathClock")) return;
  const dying = dyingEffect(actor);
  if (hp > 0) {
    const stamina = actor.system.abilities.sta.value - 1;
    if (dying) await dying.delete();
    if (dying) await actor.update({ "system.abilities.sta.value": stamina });
    if (actor.statuses.has("dead")) await markDead(actor, false);
  } else if (!dying && !actor.statuses.has("dead")) {
    await (level(actor) ? actor.toggleStatusEffect("dying") : markDead(actor, true));
  }
}

/** Any effect with the status is a clock, whoever made it. A round at 0 is the last chance. */
async function countDown(combat, changed) {
  if (!isOn("enableDeathClock") || !(changed.round > 1)) return;
  for (const { actor } of combat.combatants) {
    const dying = actor.type === "Player" && dyingEffect(actor);
    if (!dying) continue;
    const left = dying.getFlag("dcc", "deathClock")?.roundsRemaining ?? level(actor);
    if (left) await dying.setFlag("dcc", "deathClock", { roundsRemaining: left - 1 });
    else await dying.delete().then(() => markDead(actor, true));
  }
}

function addMenuEntries(_chat, entries) {
  const total = (li) =>
    li.querySelector(".damage-applyable")?.dataset.damage ??
    li.querySelector(".dice-total")?.textContent;
  for (const [name, multiplier] of Object.entries({ "Apply Damage": 1, "Apply Healing": -1 })) {
    const apply = (li) => selected().forEach((actor) => actor.applyDamage(total(li), multiplier));
    entries.push(menuEntry(name, (li) => Boolean(total(li)) && selected().length > 0, apply));
  }
}

/** From `module/actor/rolls-weapon-mixin.mjs`. */
async function attackCard(formula, weapon) {
  const { total } = await new Roll(formula).evaluate();
  const content = markup`<a class="damage-applyable" data-damage="${total}">${total}</a>`.text;
  const system = { actorId: weapon.parent.id, weaponId: weapon.id };
  return ChatMessage.create({ content, system });
}

/** Its damage button is in a roll's context menu. */
async function useCard(actor, { formula, healing, ...details }) {
  const weapon = weaponOf(details);
  const message = await (weapon ? attackCard(formula, weapon) : new Roll(formula).toMessage());
  await ui.chat.updateMessage(message);
  select(actor);
  const rightClick = new MouseEvent("contextmenu", { bubbles: true });
  $(`#chat [data-message-id="${message.id}"] .message-content`).dispatchEvent(rightClick);
  const label = healing ? "Apply Healing" : "Apply Damage";
  [...$("#context-menu").children].find((item) => item.textContent === label).click();
}

export default {
  title: "Dungeon Crawl Classics",
  ...healthAt("attributes.hp"),
  init() {
    for (const key of ["enableDeathClock", "autoApplyDeadStatus"]) {
      game.settings.register("dcc", key, { scope: "world", type: Boolean, default: false });
    }
    Object.assign(CONFIG.Actor.dataModels, { Player: ActorData, NPC: ActorData });
    CONFIG.Actor.documentClass = DccActor;
    Hooks.on("updateActor", onUpdateActorComposed);
    Hooks.on("updateCombat", countDown);
    Hooks.on("getChatMessageContextOptions", addMenuEntries);
    Hooks.once("ready", () => CONFIG.statusEffects.push(status("dying")));
  },
  useCard,
  applyDamage: (actor, formula) => useCard(actor, { formula }),
};
