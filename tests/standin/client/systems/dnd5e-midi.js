/**
 * midi-qol's way of dealing damage, as in the fork webmaster94/midi-qol-enhanced at 2cfb812. It works
 * the numbers out once, calls the system's hook itself, and its buttons write those numbers back.
 * A world has it if it has its settings: {autoApplyDamage, enforceDeathSaves, from14_7}.
 */

import { element, markup } from "../ui/dom.js";

const ID = "midi-qol";
const HP = "system.attributes.hp";
const settings = () => game.settings.get(ID, "ConfigSettings");

export function startMidi() {
  game.settings.register(ID, "ConfigSettings", { scope: "world", type: Object, default: {} });
  if (!settings().autoApplyDamage) return;
  game.modules.set(ID, { id: ID, title: "Midi QOL", version: "14", active: true });
  Hooks.on("renderChatMessageHTML", addButtons);
  Object.assign(globalThis.standin, { midi: attack });
}

/** An attack that hits. Its card has the d20 as well as the damage. */
async function attack(name, { formula, type = "slashing", critical = false }) {
  const actor = globalThis.standin.actor(name);
  const damage = await new Roll(formula, {}, { type, isCritical: critical }).evaluate();
  const card = await ChatMessage.create({ rolls: [await new Roll("1d20").evaluate(), damage] });
  const raw = [{ value: damage.total, type }];
  const calculated = actor.calculateDamage(raw);
  const { amount } = calculated;
  const { hp, death } = actor.system.attributes;
  const soaked = Math.clamp(amount, 0, hp.temp ?? 0);
  const { autoApplyDamage, enforceDeathSaves, from14_7: newer } = settings();
  const fails = enforceDeathSaves && hp.value <= 0 && amount > 0;
  const row = {
    actorUuid: actor.uuid,
    oldHP: hp.value,
    newHP: Math.clamp(hp.value - amount + soaked, 0, hp.effectiveMax),
    oldTempHP: hp.temp,
    newTempHP: hp.temp - soaked,
    ...(fails && { oldDeathFailures: death.failure, newDeathFailures: death.failure + 1 }),
    ...(newer
      ? { calculatedDamages: [...calculated] }
      : { damageDetail: raw, totalDamage: Math.abs(amount) }),
    [newer ? "options" : "calcDamageOptions"]: { midi: { itemCardUuid: card.uuid } },
  };
  if (autoApplyDamage.startsWith("yes")) await write(row, "new", amount);
  const flags = { [ID]: { undoDamage: [row] } };
  await ChatMessage.create({ content: "", system: { autoApplyDamage }, flags });
}

async function write(row, which, amount) {
  const actor = fromUuidSync(row.actorUuid);
  const failures = row[`${which}DeathFailures`];
  const updates = {
    [`${HP}.temp`]: row[`${which}TempHP`] ?? 0,
    [`${HP}.value`]: row[`${which}HP`],
    ...(failures !== undefined && { "system.attributes.death.failure": failures }),
  };
  const options = { ...(row.options ?? row.calcDamageOptions) };
  const card = fromUuidSync(options.midi.itemCardUuid);
  Object.defineProperty(options, "originatingMessage", { value: card });
  if (!Hooks.call("dnd5e.preApplyDamage", actor, amount, updates, options)) return;
  await actor.update(updates, { ...options });
  Hooks.callAll("dnd5e.applyDamage", actor, amount, options);
}

function addButtons(message, html) {
  for (const row of message.flags[ID]?.undoDamage ?? []) {
    const target = row.actorUuid.replaceAll(".", "");
    const lost = row.oldHP - row.newHP;
    for (const [verb, which, amount] of [
      ["apply", "new", lost],
      ["reverse", "old", -lost],
    ]) {
      for (const id of [`${verb}-${target}`, `all-${verb}`]) {
        const button = element(markup`<button type="button" id="${id}"><i>${verb}</i></button>`);
        button.addEventListener("click", () => write(row, which, amount));
        html.append(button);
      }
    }
  }
}
