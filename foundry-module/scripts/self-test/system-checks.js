// What the world's adapter assumes of its game system, any version of which may move something.
import { t } from "../core/i18n.js";
import { ours } from "../core/module.js";
import { read } from "../core/settings.js";
import { numberAt } from "../sheets/adapter.js";
import { adapter, whyMisfit } from "../sheets/current.js";
import { missingTargets } from "../sheets/wrap.js";
import { expectNoneGone, NotChecked, skipIfIdle } from "./expect.js";

/** A monster may lack a character's scores, and a world may have only monsters so far. @returns {Loose[]} */
function sheets() {
  const { actorTypes } = adapter();
  const blank = actorTypes.flatMap((type) => {
    try {
      return [new /** @type {Loose} */ (CONFIG).Actor.documentClass({ name: type, type })];
    } catch {
      // Only another version of the system has this type.
      return [];
    }
  });
  const made = game.actors.filter(({ type }) => !actorTypes.length || actorTypes.includes(type));
  return [...made, ...blank];
}

/** Many items have no quantity, so only one that the rules would spend proves it gone. @param {string} path */
function hasUncountedDose(path) {
  const names = (read("rulebooks").itemNames.dose ?? "").toLowerCase().split(/\s*,\s*/);
  const items = sheets().flatMap((actor) => actor.items.contents);
  const isDose = (/** @type {Loose} */ { name }) => names.includes(name.toLowerCase());
  return items.some(isDose) && items.every((item) => numberAt(item, path) === undefined);
}

/** @type {import("./foundry-checks.js").Checks} */
export const SYSTEM_CHECKS = {
  async methods() {
    if (whyMisfit()) throw new Error(whyMisfit());
    expectNoneGone(missingTargets());
  },

  async paths() {
    skipIfIdle();
    const { hpPath, maxPath, scorePaths, tracks, restorable } = adapter();
    const fields = Object.values(tracks).filter(({ kind }) => kind === "field");
    const named = [
      ...Object.values(scorePaths),
      ...fields.flatMap(({ at, max }) => [at ?? [], max ?? []].flat()),
    ];
    const lowered = Object.keys(scorePaths).flatMap((score) => adapter().effectKey(score) ?? []);
    const paths = new Set([hpPath, maxPath, ...named, ...lowered, ...restorable]);
    const actors = sheets();
    const isGone = (/** @type {string} */ path) =>
      actors.every((actor) => foundry.utils.getProperty(actor, path) === undefined);
    expectNoneGone([...paths].filter(isGone));
  },

  async doses({ actor }) {
    skipIfIdle();
    const path = adapter().quantityPath;
    const item = actor.items.find((/** @type {Loose} */ each) => numberAt(each, path));
    expectNoneGone(path && !item && hasUncountedDose(path) ? [path] : []);
    if (!item) throw new NotChecked(t("selfTest.noQuantity"));
    await item.update(adapter().dosesUpdate(item, 1), ours());
    expectNoneGone(adapter().doses(item) === 1 ? [] : [path]);
  },
};
