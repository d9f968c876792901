// The effects that a game system adds after a blow. Each is marked with the blow's id, so that it
// can go when the blow is taken back.
import { parsed } from "../core/json.js";
import { ours } from "../core/module.js";

/** @import { Adapter } from "./adapter.js" */
/** @typedef {{ id: string, amount: number }} Blow */

const MARK = "flags.bleedout.blow";
// An effect that comes later than this was added by a person.
const SOON_MS = 2000;

/** The system adds its effect on the client that struck the blow. @param {Adapter} adapter */
export function markAftermath(adapter) {
  /** @type {Map<string, Blow & { at: number }>} */
  const latest = new Map();
  Hooks.on("updateActor", (/** @type {Loose} */ actor, /** @type {Loose} */ changed, _, userId) => {
    if (userId !== game.user.id) return;
    for (const [id, raw] of Object.entries(changed.flags?.bleedout?.inbox ?? {})) {
      const { kind, amount } = parsed(raw)?.change ?? {};
      if (kind === "wound") latest.set(actor.uuid, { id, amount, at: performance.now() });
    }
  });
  Hooks.on("preCreateActiveEffect", (/** @type {Loose} */ effect) => {
    const blow = latest.get(effect.parent?.uuid);
    if (!blow || performance.now() - blow.at > SOON_MS || effect.flags.bleedout) return;
    if (adapter.followsBlow(effect, blow.amount)) effect.updateSource({ [MARK]: blow.id });
  });
}

/** @param {Adapter} adapter @param {Figure} actor @param {string} blow @param {Blow | null} [instead] */
export async function clearAftermath(adapter, actor, blow, instead) {
  const effects = /** @type {Loose[]} */ (actor.effects.contents);
  for (const effect of effects.filter((each) => each.flags.bleedout?.blow === blow)) {
    if (instead && adapter.followsBlow(effect, instead.amount)) {
      await effect.update({ [MARK]: instead.id }, ours());
    } else await effect.delete(ours());
  }
}
