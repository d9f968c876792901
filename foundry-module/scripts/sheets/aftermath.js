// The effects that a game system adds after a blow. Each is marked with the blow's id, so that it
// can go when the blow is taken back.
import { parsed } from "../core/json.js";
import { ours } from "../core/module.js";

/** @import { Adapter } from "./adapter.js" */
/** @typedef {{ id: string, amount: number, restore?: Record<string, number> }} Blow */

const MARK = "flags.bleedout.blow";
// What comes later than this was done by a person.
const SOON_MS = 2000;

/** The last blow that this client struck on each covered figure. @type {Map<string, Blow & { at: number }>} */
const latest = new Map();

/** @param {Figure} actor @param {Blow} blow */
const struck = ({ uuid }, blow) => latest.set(uuid, { ...blow, at: performance.now() });

/** The blow that the system may still be reacting to. @param {Figure | null} actor */
export function justStruck(actor) {
  const blow = actor && latest.get(actor.uuid);
  return blow && performance.now() - blow.at <= SOON_MS ? blow : null;
}

/** The system adds its effect on the client that struck the blow. @param {Adapter} adapter */
export function markAftermath(adapter) {
  Hooks.on("updateActor", (/** @type {Loose} */ actor, /** @type {Loose} */ changed, _, userId) => {
    if (userId !== game.user.id) return;
    for (const [id, raw] of Object.entries(changed.flags?.bleedout?.inbox ?? {})) {
      const { kind, amount } = parsed(raw)?.change ?? {};
      if (kind === "wound") struck(actor, { id, amount });
    }
  });
  Hooks.on("preCreateActiveEffect", (/** @type {Loose} */ effect) => {
    const blow = justStruck(effect.parent);
    if (blow && !effect.flags.bleedout && adapter.followsBlow(effect, blow.amount))
      effect.updateSource({ [MARK]: blow.id });
  });
}

/** Leave the figure with what the corrected blow would have brought, if any. @param {Adapter} adapter @param {Figure} actor @param {string} blow @param {Blow | null} [instead] */
export async function redoAftermath(adapter, actor, blow, instead) {
  const effects = /** @type {Loose[]} */ (actor.effects.contents);
  for (const effect of effects.filter((each) => each.flags.bleedout?.blow === blow)) {
    if (instead && adapter.followsBlow(effect, instead.amount)) {
      await effect.update({ [MARK]: instead.id }, ours());
    } else await effect.delete(ours());
  }
  if (!instead) return;
  for (const { status, overlay } of adapter.aftermath) {
    const effect = { parent: actor, statuses: new Set([status]), flags: { core: { overlay } } };
    if (actor.statuses.has(status) || !adapter.followsBlow(effect, instead.amount)) continue;
    struck(actor, instead);
    await actor.toggleStatusEffect(status, { active: true, overlay });
  }
}
