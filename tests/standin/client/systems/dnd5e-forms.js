/** D&D 5e 5.3.3's other forms and summons. Nothing reverts a form at 0 HP: a person does. */

import { merge } from "../changes.js";
import { unmodelled } from "../strict.js";

const HP = "system.attributes.hp";

/**
 * Makes a second actor with the first one's flags, effects and owners, and the beast's sheet.
 * The 2024 presets keep "hp", the 2014 ones don't, and a change of appearance keeps "self".
 */
export async function transform(host, beast, { keep }, options) {
  if (host.isToken) unmodelled("transforming an unlinked token");
  const { _id, ...own } = host.toObject();
  const { system, items } = keep.includes("self") ? own : beast.toObject();
  const data = { ...own, name: `${own.name} (${beast.name})`, system, items };
  system.attributes.exhaustion = own.system.attributes.exhaustion;
  if (keep.includes("hp"))
    system.attributes.hp = { ...own.system.attributes.hp, max: host.system.attributes.hp.max };
  const { originalActor = _id, previousActorIds = [] } = own.flags.dnd5e ?? {};
  const marks = { isPolymorphed: true, originalActor, transformOptions: { keep } };
  merge(data.flags, { dnd5e: { ...marks, previousActorIds: [...previousActorIds, _id] } });
  Hooks.callAll("dnd5e.transformActorV2", host, beast, data, { keep: new Set(keep) }, options);
  return moveTokens(host, await Actor.create(data, options));
}

/** Only hit points go back. A player can't delete the form, which stays behind unmarked. */
export async function revert(form) {
  const { isPolymorphed, originalActor, transformOptions } = form.flags.dnd5e ?? {};
  if (!isPolymorphed) return undefined;
  Hooks.callAll("dnd5e.revertOriginalForm", form, {});
  const original = game.actors.get(originalActor);
  const { value } = form.system.attributes.hp;
  await moveTokens(form, original);
  if (game.user.isGM) await form.delete();
  else for (const key of ["isPolymorphed", "previousActorIds"]) await form.unsetFlag("dnd5e", key);
  if (transformOptions.keep.includes("hp"))
    await original.update({ [`${HP}.value`]: value }, { dnd5e: { concentrationCheck: false } });
  return original;
}

function moveTokens(from, { id, name }) {
  const updates = from.getActiveTokens(true).map((token) => ({ _id: token.id, actorId: id, name }));
  return canvas.scene.updateEmbeddedDocuments("Token", updates);
}

/** An unlinked creature is marked on its token, and the world's actor is left as it is. */
export function summon(creature, name, origin) {
  const delta = { flags: { dnd5e: { summon: { origin, level: 3 } } } };
  return canvas.scene.createEmbeddedDocuments("Token", [{ name, actorId: creature.id, delta }]);
}
