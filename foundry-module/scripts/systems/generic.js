import { Adapter, numberAt } from "./adapter.js";

export const SCORES = /** @type {const} */ (["str", "dex", "con", "con_mod", "int", "wis", "cha"]);
/** @type {Record<string, string[]>} */
const SCORE_KEYS = {
  str: ["str", "st", "strength"],
  dex: ["dex", "dx", "dexterity"],
  con: ["con", "constitution"],
  int: ["int", "iq", "intelligence"],
  wis: ["wis", "wisdom"],
  cha: ["cha", "charisma"],
};

/**
 * @typedef {object} Paths
 * @property {string} hp
 * @property {string} max
 * @property {string} quantity
 * @property {boolean} belowZero Whether the sheet can show less than 0.
 * @property {Record<string, string>} scores
 */

/** Any system, by paths that the GM sets. */
export class Generic extends Adapter {
  id = "generic";

  /** @param {Paths} paths */
  constructor(paths) {
    super();
    this.use(paths);
  }

  /** @param {Paths} paths */
  use(paths) {
    this.hpPath = paths.hp;
    this.maxPath = paths.max;
    this.floor = paths.belowZero ? null : 0;
    this.bar = paths.hp.replace(/^system\./, "").replace(/\.value$/, "");
    this.scorePaths = paths.scores;
    this.quantityPath = paths.quantity;
  }

  /** Simple Worldbuilding has no automation of its own. */
  advice() {
    return game.system.id === "worldbuilding" ? [] : ["generic"];
  }

  /** A number that is stored as text stays text. @param {Figure} actor @param {number} hp */
  healthUpdate(actor, hp) {
    const asText = typeof foundry.utils.getProperty(actor._source, this.hpPath) === "string";
    return { [this.hpPath]: asText ? String(hp) : hp };
  }
}

/** A first guess, from the system's token bar and the players' sheets. @returns {Paths} */
export function guessPaths() {
  const bar = /** @type {Loose} */ (game.system).primaryTokenAttribute ?? "hp";
  const actors = /** @type {Loose[]} */ (game.actors.filter((actor) => actor.hasPlayerOwner));
  const fields = actors.flatMap((actor) =>
    Object.keys(foundry.utils.flattenObject(actor._source.system))
      .map((key) => `system.${key}`)
      .filter((path) => numberAt(actor, path) !== undefined),
  );
  const lastWord = (/** @type {string} */ path) =>
    String(
      path
        .replace(/\.value$/, "")
        .split(".")
        .at(-1),
    ).toLowerCase();
  const scores = SCORES.map((score) => [
    score,
    fields.find((path) => SCORE_KEYS[score]?.includes(lastWord(path))) ?? "",
  ]);
  return {
    hp: `system.${bar}.value`,
    max: `system.${bar}.max`,
    quantity: "system.quantity",
    belowZero: game.system.id === "worldbuilding",
    scores: Object.fromEntries(scores),
  };
}
