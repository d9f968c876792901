// Whom the rules cover, and the GM's other choices about one actor.
import { parsed } from "../core/json.js";
import { ours } from "../core/module.js";
import { rulesetId } from "../core/rulebook.js";
import { FORMAT, read } from "../core/settings.js";
import { removal } from "../core/versions.js";
import { adapter, hasAdapter } from "../systems/current.js";

/** @typedef {{ covered: boolean | null, scores: Record<string, number> }} Choices */

/** @param {Figure} actor @returns {Choices} */
export function choices(actor) {
  const kept = parsed(actor.flags.bleedout?.choices);
  return {
    covered: kept?.covered ?? null,
    scores: { ...actor.flags.bleedout?.learned, ...kept?.scores },
  };
}

/** @param {Figure} actor @param {Partial<Choices>} changes */
export async function choose(actor, changes) {
  const kept = JSON.stringify({ format: FORMAT, ...choices(actor), ...changes });
  const folded = actor.flags.bleedout?.learned && removal("flags.bleedout", "learned");
  await actor.update({ "flags.bleedout.choices": kept, ...folded }, ours());
}

/**
 * A score that the GM was asked for has a key of its own, so a late write of it undoes nothing.
 * @param {Figure} actor @param {string} score @param {number} value
 */
export async function learn(actor, score, value) {
  await actor.update({ [`flags.bleedout.learned.${score}`]: value }, ours());
}

/** @param {Figure | null | undefined} actor */
export function covers(actor) {
  if (!actor || !hasAdapter() || !rulesetId() || actor.pack) return false;
  const wanted =
    choices(actor).covered ?? (read("rules").covers === "everyone" || actor.hasPlayerOwner);
  return wanted && adapter().hasHealth(actor);
}

/** A player's figure, or one that the GM has opted in by name. @param {Figure} actor */
export const inParty = (actor) => actor.hasPlayerOwner || choices(actor).covered === true;

/** The world's actors, and the unlinked tokens that hold data of ours. @returns {Figure[]} */
export function everyFigure() {
  const tokens = /** @type {Loose[]} */ (game.scenes.contents).flatMap(
    (scene) => scene.tokens.contents,
  );
  const marked = tokens.filter((token) => !token.actorLink && token._source.delta?.flags?.bleedout);
  return [...game.actors, ...marked.map((token) => token.actor).filter(Boolean)];
}
