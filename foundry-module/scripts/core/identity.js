// One character is one figure, whichever actor is its present form. The figure goes by the uuid of
// the actor that it began as, in its state, its cards, the journal and the turn counter.
// A form names that actor, and the actor lists its forms, with the present one last. It takes both,
// since an owner can write only their own side.

/** @param {unknown} uuid @returns {Figure | null} */
export function actorAt(uuid) {
  const shaped = typeof uuid === "string" && /^(Scene\.\w+\.Token\.\w+\.)?Actor\.\w+$/.test(uuid);
  if (!shaped) return null;
  const [kind, id, , token] = uuid.split(".");
  const found =
    kind === "Actor" ? game.actors.get(id) : game.scenes.get(id)?.tokens.get(token)?.actor;
  return found?.uuid === uuid ? /** @type {Loose} */ (found) : null;
}

/** @param {Figure} actor @param {"formOf" | "forms"} flag @returns {string[]} */
export function uuidsIn(actor, flag) {
  const listed = actor.flags.bleedout?.[flag];
  return typeof listed === "string" && listed ? listed.split(" ") : [];
}

/** @param {Figure} actor */
export function idOf(actor) {
  // A copy of a form has the same flag, which is why the flag names the form too.
  const [form, first] = uuidsIn(actor, "formOf");
  if (form !== actor.uuid || !first) return actor.uuid;
  const original = actorAt(first);
  // An unlinked token comes back from a form as a new token, and the old one is gone.
  const agreed = original ? uuidsIn(original, "forms").includes(form) : actor.isToken;
  return agreed ? first : actor.uuid;
}

/** The actor that is now this figure. @param {unknown} id @returns {Figure | null} */
export function holderOf(id) {
  const original = actorAt(id);
  const forms = original ? uuidsIn(original, "forms").map(actorAt) : tokensBeside(id);
  return forms.findLast((form) => form && idOf(form) === id) ?? original;
}

/** @param {unknown} id @returns {(Figure | null)[]} */
function tokensBeside(id) {
  const [kind, scene] = String(id).split(".");
  const tokens = kind === "Scene" ? game.scenes.get(scene)?.tokens.contents : undefined;
  return /** @type {Loose[]} */ (tokens ?? []).map((token) => token.actor);
}

/** Whether its figure is in another form now. @param {Figure} actor */
export const isVacant = (actor) => (holderOf(idOf(actor)) ?? actor).uuid !== actor.uuid;
