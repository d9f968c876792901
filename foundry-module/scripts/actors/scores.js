// A figure's present scores: the sheet's or else the GM's, less what its injuries have cost.
import { declaredScores } from "../core/ruleset.js";
import { asNumber, SIX_SCORES } from "../sheets/adapter.js";
import { adapter } from "../sheets/current.js";
import { choices, covers } from "./coverage.js";
import { kept } from "./state.js";
import { bindingOf, placeFor, poolsOf } from "./tracks.js";

/** @typedef {{ low: number, high: number }} Range */

// As many as a request may hold.
const MOST_SCORES = 60;
// A ruleset in Python may use a score that it doesn't declare.
const SIX_RANGE = { low: 1, high: 99 };
const ANY_RANGE = { low: -99, high: 99 };

/** Those that the ruleset declares come first. @param {Figure} actor @returns {[string, number][]} */
export function presentScores(actor) {
  const ranges = new Map(declaredScores().map((score) => [score.name, score]));
  const onSheet = new Map(Object.entries(adapter().scores(actor)));
  // A score is read where it wears down, which a GM may have bound elsewhere.
  for (const name of poolsOf(actor))
    if (bindingOf(name)?.at !== adapter().scorePaths[name])
      onSheet.set(name, Number(placeFor(actor, name)?.value));
  const told = new Map(Object.entries(choices(actor).scores));
  const stored = covers(actor) ? (kept(actor).state?.figure.losses ?? []) : [];
  const losses = stored.filter((loss) => !loss?.on_sheet);
  const names = [...new Set([...ranges.keys(), ...onSheet.keys(), ...told.keys()])];
  const scores = new Map(
    names.slice(0, MOST_SCORES).map((name) => {
      const range = ranges.get(name) ?? (SIX_SCORES.includes(name) ? SIX_RANGE : ANY_RANGE);
      const lost = sum(losses.filter((loss) => loss?.score === name).map((loss) => loss.amount));
      const sources = { read: asNumber(onSheet.get(name)), told: told.get(name) };
      return [name, presentScore(actor, name, range, lost, sources)];
    }),
  );
  // Without the sheet's modifier, the rules work one out from the score.
  for (const [name, { modifierFits }] of scores) {
    if (!modifierFits && onSheet.has(`${name}_mod`)) scores.delete(`${name}_mod`);
  }
  return [...scores].flatMap(([name, { value }]) => (value === undefined ? [] : [[name, value]]));
}

/**
 * @param {Figure} actor @param {string} name @param {Range} range @param {number} lost
 * @param {{ read: number | undefined, told: unknown }} sources The sheet's number, and the GM's.
 * @returns {{ value?: number, modifierFits: boolean }}
 */
function presentScore(actor, name, range, lost, { read, told }) {
  const { derivesModifiers } = adapter();
  const shown = shownLoss(actor, name);
  const full = read === undefined ? undefined : adapter().movedScore(name, read, shown);
  if (full === 0 && poolsOf(actor).includes(name)) return { value: 0, modifierFits: false };
  if (full !== undefined && !isBlank(name, full, range)) {
    const value = Math.clamp(full, range.low, range.high) - lost;
    return { value, modifierFits: lost === (derivesModifiers ? shown : 0) };
  }
  // A system that derives modifiers gives a blank score the worst one.
  const modifierFits = !(derivesModifiers && read !== undefined && !shown);
  if (!isWithin(told, range)) return { modifierFits };
  return { value: Number(told) - lost, modifierFits: modifierFits && !lost };
}

/** A 0 that nobody filled in is asked for, not rolled against. @param {string} name @param {number} value @param {Range} range */
const isBlank = (name, value, { low }) =>
  value <= 0 && (low > 0 || (low === 0 && SIX_SCORES.includes(name)));

/** @param {unknown} value @param {Range} range */
const isWithin = (value, { low, high }) =>
  Number.isInteger(value) && low <= Number(value) && Number(value) <= high;

/** How far our Active Effects have lowered this score on the sheet. @param {Figure} actor @param {string} name */
function shownLoss(actor, name) {
  const key = adapter().effectKey(name, actor);
  if (!key) return 0;
  const values = /** @type {Loose[]} */ (actor.effects.contents)
    .filter((effect) => effect.active && /^loss-/.test(effect.flags.bleedout?.effect))
    .flatMap((effect) => (game.release.generation < 14 ? effect : effect.system).changes ?? [])
    .filter((change) => change.key === key)
    .map((change) => change.value);
  const [stored, now] = [actor._source, actor].map((data) => foundry.utils.getProperty(data, key));
  // A score that is stored as text is replaced, not added to.
  if (typeof stored === "string" && values.length) return sum([stored]) - sum([now]);
  return -sum(values);
}

/** @param {unknown[]} values */
const sum = (values) => values.map((each) => asNumber(each) ?? 0).reduce((a, b) => a + b, 0);
