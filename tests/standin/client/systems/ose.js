/** Old-School Essentials 2.2.2, as far as hit points and defeat go. */

import { Field, SchemaField, StringField, TypeDataModel } from "../fields.js";
import { element, markup } from "../ui/dom.js";
import { basicModifier, press, select, selected, weaponOf, whole } from "./common.js";

class MonsterData extends TypeDataModel {
  static defineSchema() {
    return { hp: new SchemaField({ hd: new StringField(), value: whole(null), max: whole(null) }) };
  }
}

class CharacterData extends TypeDataModel {
  static defineSchema() {
    return {
      ...MonsterData.defineSchema(),
      scores: new Field({ initial: {} }),
      details: new Field({ initial: {} }),
    };
  }

  prepareDerivedData() {
    for (const key of ["str", "dex", "con", "int", "wis", "cha"]) {
      const score = (this.scores[key] ??= { value: 0, bonus: 0 });
      score.mod = basicModifier(score.value);
    }
  }
}

class OseActor extends Actor {
  async applyDamage(amount = 0, multiplier = 1) {
    const { value, max } = this.system.hp;
    const left = value - Math.floor(parseInt(amount) * multiplier);
    return this.update({ "system.hp.value": Math.clamp(left, 0, max) });
  }
}

class OseCombatant extends CONFIG.Combatant.documentClass {
  get isDefeated() {
    return this.defeated || this.actor?.system.hp.value === 0;
  }
}

/** All that a card passes on is the text of its last total. */
function applyCard(html, multiplier) {
  const amount = [...html.querySelectorAll(".dice-total")].at(-1).textContent;
  for (const actor of selected()) actor.applyDamage(amount, multiplier);
}

function addButton(_message, html) {
  const button = element(markup`<button type="button" data-action="apply-damage">Apply</button>`);
  button.addEventListener("click", () => applyCard(html, 1));
  if (game.user.isGM) html.querySelector(".damage-roll")?.append(button);
}

function addMenuEntries(_chat, entries) {
  const condition = (li) => game.user.isGM && Boolean(li.querySelector(".dice-total"));
  for (const [name, multiplier] of Object.entries({ "Apply Damage": 1, "Apply Healing": -1 })) {
    entries.push({ name, condition, callback: (li) => applyCard(li, multiplier) });
  }
}

function drawRoll({ formula, dice, total }) {
  const faces = dice.flatMap((die) =>
    die.values.map((value) => markup`<li class="roll die d${die.faces}">${value}</li>`),
  );
  return markup`<div class="dice-roll"><div class="dice-formula">${formula}</div>
    <div class="dice-tooltip" hidden><ol class="dice-rolls">${faces}</ol></div>
    <h4 class="dice-total">${total}</h4></div>`;
}

/** An attack's card is HTML, with no stored rolls. */
async function useCard(actor, { formula, ...details }) {
  const damage = await new Roll(formula).evaluate();
  const attack = { formula: "1d20", dice: [{ faces: 20, values: [15] }], total: 15 };
  const item = weaponOf(details);
  const card = markup`<div class="ose chat-card item-card"
    data-actor-id="${item?.parent.id ?? ""}" data-item-id="${item?.id ?? ""}">
    ${drawRoll(attack)}<div class="damage-roll">${drawRoll(damage)}</div></div>`;
  select(actor);
  await press(await ChatMessage.create({ content: card.text }), "[data-action=apply-damage]");
}

export default {
  title: "Old-School Essentials",
  primaryTokenAttribute: "hp",
  sheet: [
    { label: "HP", path: "system.hp.value" },
    { label: "Max", path: "system.hp.max" },
  ],
  init() {
    Object.assign(CONFIG.Actor.dataModels, { character: CharacterData, monster: MonsterData });
    CONFIG.Actor.documentClass = OseActor;
    CONFIG.Combatant.documentClass = OseCombatant;
    Hooks.on("renderChatMessageHTML", addButton);
    Hooks.on("getChatMessageContextOptions", addMenuEntries);
  },
  useCard,
  applyDamage: (actor, formula) => useCard(actor, { formula }),
};
