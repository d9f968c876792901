import { declaredScores } from "../core/rulebook.js";
import { read } from "../core/settings.js";
import { Adapter, numberAt, numberUpdate, SIX_SCORES } from "./adapter.js";

/** What sheets call each score, besides its own name. @type {Record<string, string[]>} */
const OTHER_NAMES = {
  str: ["st", "strength"],
  dex: ["dx", "dexterity", "agility", "agl"],
  con: ["constitution", "stamina", "sta"],
  int: ["iq", "intelligence"],
  wis: ["wisdom"],
  cha: ["charisma"],
  level: ["lvl"],
  luck: ["lck"],
};

/**
 * The scores that a GM can give paths for: the ruleset's, and any that has a saved path.
 * @returns {string[]}
 */
export function scoresWithPaths() {
  const declared = declaredScores().map(({ name }) => name);
  const saved = Object.entries(read("sheet").paths?.scores ?? {}).filter(([, path]) => path);
  return [...new Set([...SIX_SCORES, ...declared, ...saved.map(([name]) => name)])];
}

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

  /** @param {Figure} actor @param {number} hp */
  healthUpdate(actor, hp) {
    return numberUpdate(actor, this.hpPath, hp);
  }

  /** The system may work out a number that isn't stored after effects, and so undo ours. @param {string} score @param {Figure} [actor] */
  effectKey(score, actor) {
    const key = super.effectKey(score);
    return actor && numberAt(actor._source, key) === undefined ? undefined : key;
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
  const scores = scoresWithPaths().map((score) => {
    const names = [score, ...(Object.hasOwn(OTHER_NAMES, score) ? OTHER_NAMES[score] : [])];
    return [score, fields.find((path) => names.includes(lastWord(path))) ?? ""];
  });
  return {
    hp: `system.${bar}.value`,
    max: `system.${bar}.max`,
    quantity: "system.quantity",
    belowZero: game.system.id === "worldbuilding",
    scores: Object.fromEntries(scores),
  };
}
