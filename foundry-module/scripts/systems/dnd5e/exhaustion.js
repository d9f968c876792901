// D&D 5e keeps the level of exhaustion on an effect. A write to the actor's field moves the effect a
// moment later, but version 6's HUD moves the effect alone. So whichever was written last is true.
import { ACTOR, numberAt } from "../../sheets/adapter.js";
import { on } from "../../sheets/hooks.js";
import { wrapIfPresent } from "../../sheets/wrap.js";

export const EXHAUSTION = "system.attributes.exhaustion";

/** By uuid, the levels that effects have yet to be moved to. @type {Map<string, number>} */
const onItsWay = new Map();

/** @param {Figure} actor */
export const exhaustionOf = (actor) => onItsWay.get(actor.uuid) ?? numberAt(actor, EXHAUSTION);

export function watchExhaustion() {
  on("updateActor", (actor, changed) => {
    const written = numberAt(changed, EXHAUSTION);
    if (written === undefined) return;
    const most = /** @type {Loose} */ (CONFIG).DND5E?.conditionTypes?.exhaustion?.levels;
    const level = Math.min(written, most ?? Infinity);
    if (level === numberAt(actor, EXHAUSTION)) onItsWay.delete(actor.uuid);
    else onItsWay.set(actor.uuid, level);
  });
  for (const step of ["create", "update", "delete"]) {
    on(`${step}ActiveEffect`, ({ statuses, parent }) => {
      if (statuses.has("exhaustion")) onItsWay.delete(parent?.uuid);
    });
  }
  // Version 6 moves the effect by a difference, which a write that lands late would add again.
  wrapIfPresent(`${ACTOR}._onUpdateExhaustion`, (actor, wrapped, changed, options) => {
    if (!options.bleedout) return wrapped(changed, options);
    const dnd5e = { ...options.dnd5e, originalExhaustion: numberAt(actor, EXHAUSTION) };
    return wrapped(changed, { ...options, dnd5e });
  });
}
