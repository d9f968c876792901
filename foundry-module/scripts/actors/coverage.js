// Whom the rules cover, and the other choices about one actor.
import { isVacant } from "../core/identity.js";
import { parsed } from "../core/json.js";
import { migrated } from "../core/migrations.js";
import { ours } from "../core/module.js";
import { declaredScores, rulesetId, standingOffers } from "../core/ruleset.js";
import { FORMAT, read } from "../core/settings.js";
import { removal } from "../core/versions.js";
import { adapter, hasAdapter } from "../sheets/current.js";

/**
 * @typedef {object} Choices
 * @property {boolean | null} covered
 * @property {Record<string, number>} scores
 * @property {Record<string, unknown>} habits By ruleset and option, since two games may share a word.
 */

const MOST_SCORES = 50;
const MAX_SCORE = 9999;

/** A name becomes part of an update's path, where a dot or `-=` would reach other data. @param {[string, unknown]} score */
const isScore = ([name, value]) =>
  /^[a-z]\w{0,63}$/i.test(name) &&
  !(name in Object.prototype || name === "prototype") &&
  Number.isInteger(value) &&
  Math.abs(Number(value)) <= MAX_SCORE;

/** @param {Record<string, unknown>} scores @returns {Record<string, number>} */
const usable = (scores) =>
  /** @type {Loose} */ (
    Object.fromEntries(Object.entries(scores).filter(isScore).slice(0, MOST_SCORES))
  );

/** An actor's owner can write anything in these flags. @param {Figure} actor @returns {Choices} */
function stored(actor) {
  const { choices: raw, learned } = actor.flags.bleedout ?? {};
  const { covered, scores, habits } = migrated("choices", parsed(raw)) ?? {};
  const group = (/** @type {unknown} */ each) => (typeof each === "object" ? each : null);
  return {
    covered: typeof covered === "boolean" ? covered : null,
    scores: usable({ ...group(learned), ...group(scores) }),
    habits: { ...group(habits) },
  };
}

/** A score outside the present ruleset's range stays stored, and isn't used. @param {Figure} actor */
export function choices(actor) {
  const { covered, scores } = stored(actor);
  for (const { name, low, high } of declaredScores())
    if (scores[name] < low || scores[name] > high) delete scores[name];
  return { covered, scores };
}

/** @param {string} option */
const habitKey = (option) => `${rulesetId()}.${option}`;

/** The options that its owner always takes, or never wants. @param {Figure} actor @returns {Record<string, "always" | "never">} */
export function habitsOf(actor) {
  const { habits } = stored(actor);
  const all = standingOffers().map(({ value }) => [value, habits[habitKey(value)]]);
  return Object.fromEntries(all.filter(([, habit]) => habit === "always" || habit === "never"));
}

/**
 * Change only what is given. A score that is given as no number is forgotten.
 * @param {Figure} actor @param {{ covered?: boolean | null, scores?: Record<string, unknown>, habits?: Record<string, string> }} changes
 */
export async function choose(actor, changes) {
  const now = stored(actor);
  const scores = usable({ ...now.scores, ...changes.scores });
  const changed = Object.entries(changes.habits ?? {}).map(([name, to]) => [habitKey(name), to]);
  const habits = { ...now.habits, ...Object.fromEntries(changed) };
  const kept = JSON.stringify({ format: FORMAT, ...now, ...changes, scores, habits });
  const folded = actor.flags.bleedout?.learned && removal("flags.bleedout", "learned");
  await actor.update({ "flags.bleedout.choices": kept, ...folded }, ours());
}

/**
 * A score that the GM was asked for has a key of its own, so a late write of it undoes nothing.
 * @param {Figure} actor @param {string} score @param {number} value
 */
export async function learn(actor, score, value) {
  if (!isScore([score, value])) return;
  // It was asked for although the record has it, so the record's is out of range and must give way.
  if (
    score in Object(parsed(actor.flags.bleedout?.choices)?.scores) &&
    !(score in choices(actor).scores)
  )
    await choose(actor, { scores: { [score]: value } });
  else await actor.update({ [`flags.bleedout.learned.${score}`]: value }, ours());
}

/** @param {Figure | null | undefined} actor */
export function covers(actor) {
  if (!actor || !hasAdapter() || !rulesetId() || actor.pack || isVacant(actor)) return false;
  const { covered } = stored(actor);
  const wanted = covered ?? (read("rules").covers === "everyone" || actor.hasPlayerOwner);
  return wanted && adapter().hasHealth(actor) && !adapter().leavesAlone(actor, covered === true);
}

/** A player's figure, or one that the GM has opted in by name. @param {Figure} actor */
export const inParty = (actor) => actor.hasPlayerOwner || stored(actor).covered === true;

/** The world's actors, and the unlinked tokens that hold data of ours. @returns {Figure[]} */
export function everyFigure() {
  const tokens = /** @type {Loose[]} */ (game.scenes.contents).flatMap(
    (scene) => scene.tokens.contents,
  );
  const marked = tokens.filter((token) => !token.actorLink && token._source.delta?.flags?.bleedout);
  const actors = /** @type {Figure[]} */ (/** @type {Loose} */ (game.actors.contents));
  return [
    ...actors.filter((actor) => !isVacant(actor)),
    ...marked.map((token) => token.actor).filter(Boolean),
  ];
}
