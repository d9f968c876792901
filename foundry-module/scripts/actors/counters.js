// The rules' counters that a sheet has its own place for, such as death saves and exhaustion.
import { keptSecret, rulesetInfo } from "../core/ruleset.js";
import { adapter } from "../sheets/current.js";
import { covers } from "./coverage.js";
import { kept } from "./state.js";

// Set while the sheet shows 0 in place of secret counters, so that the 0 isn't taken for an edit.
const HIDDEN = "flags.bleedout.countersHidden";

/** @param {Figure} actor @returns {{ name: string, path: string, shown: number, secret: boolean }[]} */
function places(actor) {
  const declared = covers(actor) ? (rulesetInfo()?.counters ?? []) : [];
  return Object.entries(adapter().counterPaths).flatMap(([name, path]) => {
    const shown = adapter().counterAt(actor, path);
    const secret = adapter().secretCounters.includes(name);
    return declared.includes(name) && shown !== undefined ? [{ name, path, shown, secret }] : [];
  });
}

/** @param {Figure} actor */
const isHidden = (actor) => Boolean(foundry.utils.getProperty(actor, HIDDEN));

/** @param {Figure} actor @param {string | null | undefined} counter */
export const sheetKeeps = (actor, counter) => places(actor).some(({ name }) => name === counter);

/** Those on the sheet that can be believed. @param {Figure} actor @returns {[string, number][]} */
export function sheetCounters(actor) {
  // With two states on the actor, the sheet may be an old leader's late write.
  if (kept(actor).keys.length > 1) return [];
  const believed = places(actor).filter(({ secret }) => !(secret && isHidden(actor)));
  return believed.map(({ name, shown }) => [name, shown]);
}

/** What must change for the sheet to agree with a view. @param {Figure} actor @param {Wire.View} view */
export function countersUpdate(actor, { counters = {} }) {
  const given = places(actor).filter(({ name }) => Number.isInteger(counters[name]));
  const hide = keptSecret() && given.some(({ name, secret }) => secret && counters[name] !== 0);
  /** @type {Record<string, number | boolean>} */
  const update = given.length && hide !== isHidden(actor) ? { [HIDDEN]: hide } : {};
  for (const { name, path, shown, secret } of given) {
    const wanted = hide && secret ? 0 : Math.max(0, counters[name]);
    if (wanted !== shown) update[path] = wanted;
  }
  return update;
}

/** @param {Figure} actor @param {Wire.View} view */
export const countersDiffer = (actor, view) => Object.keys(countersUpdate(actor, view)).length > 0;
