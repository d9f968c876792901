/** D&D 5e's items: their uses, when they work, and the cards that using one posts. */

import { BooleanField, Field, SchemaField, StringField, TypeDataModel } from "../fields.js";
import { element, markup } from "../ui/dom.js";
import { selected, whole } from "./common.js";
import { formula, simplifyBonus, six } from "./dnd5e-rolls.js";

const text = (initial = "") => new StringField({ initial });
const flag = () => new BooleanField({ initial: false });

class ItemData extends TypeDataModel {
  static defineSchema() {
    return {
      identifier: text(),
      type: new Field({ initial: {} }),
      source: new Field({ initial: {} }),
      properties: new Field({ initial: [] }),
      activities: new Field({ initial: {} }),
      uses: new SchemaField({
        max: formula(),
        spent: whole(0, { min: 0 }),
        recovery: new Field({ initial: [] }),
        autoDestroy: flag(),
      }),
    };
  }

  prepareDerivedData() {
    const { uses } = this;
    uses.max &&= simplifyBonus(uses.max, {});
    uses.value = uses.max ? Math.clamp(uses.max - uses.spent, 0, uses.max) : 0;
  }
}

class PhysicalData extends ItemData {
  static defineSchema() {
    const worn = { attunement: text(), attuned: flag(), equipped: flag() };
    return { ...super.defineSchema(), ...worn, quantity: whole(1, { min: 0 }) };
  }
}

/** `prepared` is 0, 1, or 2 for always. */
class SpellData extends ItemData {
  static defineSchema() {
    return { ...super.defineSchema(), level: whole(1), method: text(), prepared: whole(0) };
  }

  get canPrepare() {
    return ["spell", "pact"].includes(this.method);
  }
}

class Item5e extends Item {
  get identifier() {
    return this.system.identifier || this.name.toLowerCase().replace(/\W+/g, "-");
  }

  get areEffectsSuppressed() {
    const { type, equipped, attuned, attunement } = this.system;
    const isWorn = this.type !== "consumable" || ["rod", "trinket", "wand"].includes(type.value);
    return (isWorn && equipped === false) || (attunement === "required" && !attuned);
  }

  /** Its first activity. Nothing is applied: the cards have buttons for that. */
  async use({ targets = [] } = {}) {
    const activity = { ...Object.values(this.system.activities)[0], item: this, actor: this.actor };
    if (!Hooks.call("dnd5e.preUseActivity", activity, {}, {}, {})) return undefined;
    if (!(await consume(activity))) return undefined;
    const holds = this.system.properties.includes("concentration");
    const concentration = holds ? (await this.actor.beginConcentrating(activity)).id : undefined;
    const effects = (activity.effects ?? []).map(({ _id }) => `.ActiveEffect.${_id}`);
    const message = await post(this, "usage", targets, { effects, concentration });
    Hooks.callAll("dnd5e.postUseActivity", activity, {}, { message });
    const amount = activity.healing?.formula;
    if (!amount) return { message };
    const properties = this.type === "spell" ? ["mgc"] : [];
    const roll = await new Roll(amount, {}, { type: "healing", properties }).evaluate();
    await post(this, "base", targets, {}, [roll]);
    return { message };
  }
}

async function consume({ item, consumption }) {
  if (!consumption?.targets.some(({ type }) => type === "itemUses")) return true;
  const { value, spent } = item.system.uses;
  if (value) return item.update({ "system.uses.spent": spent + 1 });
  ui.notifications.error(`${item.name} has no uses left.`);
  return false;
}

/** Version 6 has moved a card's item and targets from its flags to its data. */
function post(item, type, actors, system, rolls = []) {
  const { id, uuid, name, actor } = item;
  const targets = actors.map((each) => ({ name: each.name, [six ? "actor" : "uuid"]: each.uuid }));
  const about = { item: { id, uuid, type: item.type }, targets };
  const data = six ? { system: { ...system, ...about } } : { system, flags: { dnd5e: about } };
  const speaker = ChatMessage.getSpeaker({ actor });
  return ChatMessage.create({ type, speaker, content: markup`${name}`.text, rolls, ...data });
}

class ChatMessage5e extends ChatMessage {
  getAssociatedActor() {
    return this.speakerActor;
  }

  getAssociatedItem() {
    const uuid = (six ? this.system : this.flags.dnd5e)?.item?.uuid;
    return (uuid && fromUuidSync(uuid)) ?? undefined;
  }
}

/** A copy of the item's effect, whose origin is that effect or else the caster's concentration. */
function applyEffect(message, effect, actor) {
  const held = message.getAssociatedActor().effects.get(message.system.concentration);
  const origin = (held ?? effect).uuid;
  const there = actor.effects.find((each) => each.origin === origin);
  if (there) return there.update({ disabled: false });
  const { _id, ...data } = effect.toObject();
  const flags = { dnd5e: held || !six ? { dependentOn: origin } : {} };
  const copy = { ...data, disabled: false, transfer: false, origin, flags };
  return actor.createEmbeddedDocuments("ActiveEffect", [copy]);
}

function addEffectTray(message, html) {
  for (const path of message.system.effects ?? []) {
    const effect = message.getAssociatedItem()?.effects.get(path.split(".").pop());
    if (!effect) continue;
    const button = element(markup`<button type="button" class="apply-effect">Apply</button>`);
    button.addEventListener("click", async () => {
      for (const actor of selected()) await applyEffect(message, effect, actor);
    });
    html.append(button);
  }
}

/** What a rest gives back. A long one is a short one too. */
export const recoveredUses = (actor, type) =>
  actor.items
    .filter(({ system: { uses } }) => uses?.spent)
    .filter(({ system }) => system.uses.recovery.some((r) => r.period === "sr" || type === "long"))
    .map(({ id }) => ({ _id: id, "system.uses.spent": 0 }));

export function startItems() {
  CONFIG.Item.documentClass = Item5e;
  CONFIG.ChatMessage.documentClass = ChatMessage5e;
  Object.assign(CONFIG.Item.dataModels, {
    consumable: PhysicalData,
    equipment: PhysicalData,
    feat: ItemData,
    spell: SpellData,
  });
  Hooks.on("renderChatMessageHTML", addEffectTray);
}
