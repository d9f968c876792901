// A fall ends concentration. What that takes away is kept under the revision that brought it, so that
// undoing that one brings it back.
import { parsed } from "../../core/json.js";
import { ours } from "../../core/module.js";
import { removal } from "../../core/versions.js";

const ENDED = "flags.bleedout.ended";

/** @param {Loose} holder @param {Figure} caster @returns {Loose} */
const endedOn = (holder, caster) => parsed(holder?.flags?.bleedout?.ended?.[String(caster.id)]);

/**
 * Each actor keeps the effects that it loses. On the caster alone, its owner could write any effect
 * there, and have the GM put it on anyone.
 * @param {Loose} caster @param {string} revision @param {string | null} undone
 */
export async function endConcentration(caster, revision, undone) {
  const keep = (/** @type {Loose} */ holder, /** @type {object} */ data) =>
    holder.update({ [`${ENDED}.${caster.id}`]: JSON.stringify(data) }, ours());
  const last = endedOn(caster, caster);
  // A blow that is played again, and still fells it, takes over what the first one ended.
  if (undone && last?.revision === undone) await keep(caster, { ...last, revision });
  const held = [...caster.concentration.effects];
  if (!held.length) return;
  const lost = [...held, ...held.flatMap((effect) => effect.getDependents())].filter(
    (each) => each.documentName === "ActiveEffect" && each.parent.documentName === "Actor",
  );
  const holders = [...new Set(lost.map(({ parent }) => parent))];
  for (const holder of holders) {
    const effects = lost.filter(({ parent }) => parent === holder).map((each) => each.toObject());
    await keep(holder, { revision, effects, holders: holders.map(({ uuid }) => uuid) });
  }
  await caster.endConcentration();
}

/** @param {Loose} caster @param {string} undone */
export async function resumeConcentration(caster, undone) {
  const { revision, holders } = endedOn(caster, caster) ?? {};
  if (revision !== undone || !Array.isArray(holders)) return;
  /** @type {Loose[]} */
  const found = holders.map((uuid) => fromUuidSync(String(uuid), { strict: false }));
  const keeping = found.filter((holder) => Array.isArray(endedOn(holder, caster)?.effects));
  for (const holder of keeping) {
    const gone = endedOn(holder, caster).effects.filter(
      (/** @type {Loose} */ { _id }) => !holder.effects.has(_id),
    );
    await holder.createEmbeddedDocuments("ActiveEffect", gone, { keepId: true, ...ours() });
  }
  // The caster's goes last, so that a new leader can finish the job.
  for (const holder of keeping.reverse()) await holder.update(removal(ENDED, caster.id), ours());
}
