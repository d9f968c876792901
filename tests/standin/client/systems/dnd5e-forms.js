/** D&D 5e 5.3.3's other forms and summons. Nothing reverts a form at 0 HP: a person does. */

import { merge } from "../changes.js";
import { expandObject } from "../utils.js";

const HP = "system.attributes.hp";

/**
 * Makes a second actor with the first one's flags, effects and owners, and the beast's sheet.
 * The 2024 presets keep "hp", the 2014 ones don't, and a change of appearance keeps "self".
 */
export async function transform(host, beast, { keep }, options) {
  const { _id, ...own } = host.toObject();
  const { system, items } = keep.includes("self") ? own : beast.toObject();
  const data = { ...own, name: `${own.name} (${beast.name})`, system, items };
  system.attributes.exhaustion = own.system.attributes.exhaustion;
  if (keep.includes("hp"))
    system.attributes.hp = { ...own.system.attributes.hp, max: host.system.attributes.hp.max };
  const { originalActor = _id, previousActorIds = [] } = own.flags.dnd5e ?? {};
  const marks = { isPolymorphed: true, originalActor, transformOptions: { keep } };
  merge(data.flags, { dnd5e: { ...marks, previousActorIds: [...previousActorIds, _id] } });
  if (host.isToken) return transformToken(host.token, data);
  Hooks.callAll("dnd5e.transformActorV2", host, beast, data, { keep: new Set(keep) }, options);
  return moveTokens(host, await Actor.create(data, options));
}

/** An unlinked token is changed in place, with no hook, and keeps a copy of what it was. */
async function transformToken(token, { name, system, flags }) {
  const { delta: previousActorData, name: old } = token.toObject();
  const dnd5e = { previousActorData, previousTokenData: { name: old } };
  await token.update({ name, ...(!token.flags.dnd5e?.previousActorData && { flags: { dnd5e } }) });
  await token.actor.update({ name, system, flags });
  return token;
}

/** It comes back as a new token, made from that copy, which takes the old one's place in the tracker. */
async function revertToken(token, update) {
  const { _id, flags, ...data } = token.toObject();
  const { previousActorData, previousTokenData } = flags.dnd5e;
  const source = { ...data, ...previousTokenData, delta: merge(previousActorData, update) };
  const [back] = await token.parent.createEmbeddedDocuments("Token", [source]);
  const places = game.combat?.getCombatantsByActor(token.actor) ?? [];
  await token.delete();
  for (const combatant of places) await combatant.update({ tokenId: back.id });
  return back;
}

/** Only hit points go back. A player can't delete the form, which stays behind unmarked. */
export async function revert(form) {
  const { isPolymorphed, originalActor, transformOptions } = form.flags.dnd5e ?? {};
  if (!isPolymorphed) return undefined;
  Hooks.callAll("dnd5e.revertOriginalForm", form, {});
  const original = game.actors.get(originalActor);
  const { value } = form.system.attributes.hp;
  const update = transformOptions.keep.includes("hp")
    ? expandObject({ [`${HP}.value`]: value })
    : {};
  if (form.isToken) return revertToken(form.token, update);
  await moveTokens(form, original);
  if (game.user.isGM) await form.delete();
  else for (const key of ["isPolymorphed", "previousActorIds"]) await form.unsetFlag("dnd5e", key);
  if (update.system) await original.update(update, { dnd5e: { concentrationCheck: false } });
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
