import { Adapter, SIX_SCORES } from "./adapter.js";

/**
 * @typedef {object} Paths
 * @property {string} hp
 * @property {string} max
 * @property {Record<string, string>} scores By the rules' names, such as con and level.
 * @property {string} [quantity]
 * @property {boolean} [belowZero] Whether the sheet can show less than 0.
 * @property {boolean} [bonuses] Whether the six scores are bonuses, which the rules take as modifiers.
 */

/** Any system, by paths that the GM sets. With none, no one has health. */
export class Generic extends Adapter {
  id = "generic";
  // Where no schema clamps, watching for it does no harm.
  schemaClamps = true;

  /** @param {Paths | null} paths */
  constructor(paths) {
    super();
    this.use(paths);
  }

  /** @param {Paths | null} paths */
  use(paths) {
    const named = (/** @type {string} */ score) =>
      paths?.bonuses && SIX_SCORES.includes(score) ? `${score}_mod` : score;
    const scores = Object.entries(paths?.scores ?? {}).filter(([, path]) => path);
    this.hpPath = paths?.hp ?? "";
    this.maxPath = paths?.max ?? "";
    this.floor = paths?.belowZero ? null : 0;
    this.scorePaths = Object.fromEntries(scores.map(([score, path]) => [named(score), path]));
    this.quantityPath = paths?.quantity ?? "system.quantity";
  }
}
