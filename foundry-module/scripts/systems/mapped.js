import { Adapter, numberAt, numberUpdate, SIX_SCORES } from "./adapter.js";

/**
 * Where a game system keeps things, as plain data: a row of `table.js`, or the paths that a GM saved.
 * @typedef {object} Entry
 * @property {string} hp
 * @property {string} max
 * @property {Record<string, string>} scores By the rules' names, such as con, con_mod and level.
 * @property {string} [quantity]
 * @property {boolean} [belowZero] Whether the sheet can show less than 0.
 * @property {string[]} [types] The actor types that have health. Without them, any that has it.
 * @property {boolean} [bonuses] Whether the six scores are bonuses, which the rules take as modifiers.
 * @property {string} [lowered] Where the six scores are worked out, the field beside each that holds it.
 * @property {Record<string, string>} [pools]
 * @property {boolean} [schemaClamps]
 * @property {boolean} [derivesModifiers]
 * @property {string[]} [talentTypes]
 * @property {string[]} [restorable]
 * @property {string[]} [advice] Keys under `BLEEDOUT.advice`, for what the GM must do by hand.
 * @property {string} [read] The version and the files that it was read from.
 */

/** Plays a system from its entry. `Adapter` describes the keys that are its own members. */
export class Mapped extends Adapter {
  /** @param {Entry} entry @param {string} [id] */
  constructor(entry, id = "") {
    super();
    this.id = id;
    this.entry = entry;
    this.use(entry);
  }

  /** @param {Entry} entry */
  use(entry) {
    const named = (/** @type {string} */ score) =>
      entry.bonuses && SIX_SCORES.includes(score) ? `${score}_mod` : score;
    const scores = Object.entries(entry.scores).filter(([, path]) => path);
    this.entry = entry;
    this.actorTypes = entry.types ?? [];
    this.hpPath = entry.hp;
    this.maxPath = entry.max;
    this.floor = entry.belowZero ? null : 0;
    this.bar = entry.hp.replace(/^system\./, "").replace(/\.value$/, "");
    this.scorePaths = Object.fromEntries(scores.map(([score, path]) => [named(score), path]));
    this.quantityPath = entry.quantity ?? "system.quantity";
    this.pools = entry.pools ?? {};
    this.schemaClamps = entry.schemaClamps ?? false;
    this.derivesModifiers = entry.derivesModifiers ?? false;
    this.talentTypes = entry.talentTypes ?? [];
    this.restorable = entry.restorable ?? [];
  }

  advice() {
    return this.entry.advice ?? [];
  }

  /** @param {Figure} actor @param {number} hp @returns {Record<string, unknown>} */
  healthUpdate(actor, hp) {
    return numberUpdate(actor, this.hpPath, hp);
  }

  /** The system may work out a number that isn't stored after effects, and so undo ours. @param {string} score @param {Figure} [actor] */
  effectKey(score, actor) {
    const [read, { lowered }] = [super.effectKey(score), this.entry];
    const key = lowered && SIX_SCORES.includes(score) ? read?.replace(/\w+$/, lowered) : read;
    return actor && numberAt(actor._source, key) === undefined ? undefined : key;
  }
}
