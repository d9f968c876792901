/** Cairn 0.23, from `module/damage.js`, `module/cairn.js` and `module/actor/actor.js`. No schema. */

import { markup } from "../ui/dom.js";
import { healthAt, press } from "./common.js";

const STR = "system.abilities.STR.value";
const SLOTS = 10;

const total = (items, of) => items.reduce((sum, item) => sum + of(item.system), 0);

class CairnActor extends Actor {
  /** A full pack or a panic shows as 0 HP, whatever is stored. */
  prepareData() {
    super.prepareData();
    const { system, items } = this;
    const worn = total(items.contents, ({ equipped, armor = 0 }) => (equipped ? armor : 0));
    system.armor = Math.min(3, worn);
    system.encumbered = total(items.contents, ({ quantity }) => quantity) >= SLOTS;
    // A world setting, which is taken to be on here.
    system.usePanic = true;
    if (this.type === "character" && (system.encumbered || system.panicked)) system.hp.value = 0;
  }
}

/** Armour takes its share, then HP, then STR. Nothing here can be reached from outside. */
async function strike(token, rolled) {
  const { armor, hp, abilities } = token.actor.system;
  const damage = Math.max(0, rolled - armor);
  const [had, strength] = [hp.value, abilities.STR.value];
  const left = Math.max(0, strength - Math.max(0, damage - had));
  await token.actor.update({ "system.hp.value": Math.max(0, had - damage), [STR]: left });
  const say = (content) => ChatMessage.create({ content });
  if (had > 0 && damage === had) say(`Scars table, row ${damage}`);
  const verdict = left === 0 ? "Dead" : left < strength ? "Roll a STR save" : "";
  say(`Damage: ${damage}. ${verdict}`);
}

/** The card names its targets. A click with Shift only aims at them. */
function bindButton(_message, html) {
  const button = html.querySelector(".apply-dmg");
  if (!button) return;
  if (!game.user.isGM) return void (button.style.display = "none");
  button.onclick = async ({ currentTarget, shiftKey }) => {
    const rolled = parseInt(html.querySelector(".dice-total").textContent);
    const ids = shiftKey ? [] : currentTarget.dataset.targets.split(";");
    for (const id of ids) await strike(canvas.scene.tokens.get(id), rolled);
  };
}

/** `others` names more tokens that the attacker had targeted. */
async function useCard(actor, { formula, others = [] }) {
  const roll = await new Roll(formula).evaluate();
  const tokens = [
    actor.getDependentTokens()[0],
    ...others.map((n) => canvas.scene.tokens.getName(n)),
  ];
  const targets = tokens.map(({ id }) => id).join(";");
  const card = markup`<a class="btn apply-dmg" data-targets="${targets}"><i>Apply</i></a>
    <h4 class="dice-total">${roll.total}</h4>`;
  await press(await ChatMessage.create({ content: card.text, rolls: [roll] }), ".apply-dmg i");
}

export default {
  title: "Cairn",
  primaryTokenAttribute: "abilities.STR",
  secondaryTokenAttribute: "hp",
  sheet: [...healthAt("hp").sheet, { label: "STR", path: STR }],
  init() {
    CONFIG.Actor.documentClass = CairnActor;
    Hooks.on("renderChatMessageHTML", bindButton);
  },
  useCard,
  applyDamage: (actor, formula) => useCard(actor, { formula }),
};
