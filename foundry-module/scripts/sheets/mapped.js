import { ACTOR, Adapter, numberAt, numberUpdate, SIX_SCORES } from "./adapter.js";
import { dealt } from "./blows.js";
import { clickedCard, watchClicks } from "./clicked-card.js";
import { withHint } from "./hints.js";
import { weaponOn } from "./weapons.js";
import { wrap } from "./wrap.js";

const APPLY_DAMAGE = `${ACTOR}.applyDamage`;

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
 * @property {boolean} [applyDamage] Whether its damage button awaits `actor.applyDamage(amount, multiplier)`.
 * @property {string} [uses] Where an item has the `value` and `max` of the uses in each one.
 * @property {Record<string, unknown>} [leftBehind] By path, each value that marks an item as not carried.
 * @property {Record<string, string>} [pools]
 * @property {boolean} [exactZero]
 * @property {boolean} [schemaClamps]
 * @property {boolean} [derivesModifiers]
 * @property {string[]} [talentTypes]
 * @property {string[]} [restorable]
 * @property {Record<string, Wire.Values>} [ruleOptions]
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
    this.exactZero = entry.exactZero ?? false;
    this.schemaClamps = entry.schemaClamps ?? false;
    this.derivesModifiers = entry.derivesModifiers ?? false;
    this.talentTypes = entry.talentTypes ?? [];
    this.restorable = entry.restorable ?? [];
    this.ruleOptions = entry.ruleOptions ?? {};
    this.needs = entry.applyDamage ? [APPLY_DAMAGE] : [];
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

  /** @param {Loose} item */
  isCarried(item) {
    const marks = Object.entries(this.entry.leftBehind ?? {});
    return !marks.some(([at, mark]) => foundry.utils.getProperty(item, at) === mark);
  }

  /** Of a stack, all but one are unopened. @param {Loose} item */
  doses(item) {
    const [quantity, each] = [super.doses(item), this.#uses(item, "max")];
    return each > 0 && quantity > 0 ? (quantity - 1) * each + this.#uses(item, "value") : quantity;
  }

  /** @param {Loose} item @param {number} left */
  dosesUpdate(item, left) {
    const each = this.#uses(item, "max");
    if (each <= 0) return super.dosesUpdate(item, left);
    const quantity = Math.max(1, Math.ceil(left / each));
    const opened = { [`${this.entry.uses}.value`]: left - (quantity - 1) * each };
    return { ...super.dosesUpdate(item, quantity), ...opened };
  }

  /** @param {Loose} item @param {"value" | "max"} part */
  #uses(item, part) {
    return numberAt(item, this.entry.uses && `${this.entry.uses}.${part}`) ?? 0;
  }

  /**
   * Run the system's method of this name for a covered actor, with the true blow as its hint.
   * @param {Figure} actor @param {Loose[]} args @param {() => unknown} route
   */
  applyDamage(actor, args, route) {
    return withHint(actor, { change: this.changeAskedFor(args) }, route);
  }

  /** @param {Loose[]} args @returns {Change} */
  changeAskedFor([amount, multiplier]) {
    const change = dealt(amount, multiplier);
    const card = change.kind === "wound" && clickedCard(amount);
    return card ? { ...change, ...this.readCard(card) } : change;
  }

  /** What a card tells of its blow. @param {{ message: Loose, html: HTMLElement }} card @returns {Partial<Change>} */
  readCard({ message }) {
    return weaponOn(message);
  }

  /** @param {import("./adapter.js").Covers} covers */
  install(covers) {
    super.install(covers);
    if (!this.entry.applyDamage) return;
    watchClicks();
    wrap(APPLY_DAMAGE, (actor, wrapped, ...args) =>
      covers(actor) ? this.applyDamage(actor, args, () => wrapped(...args)) : wrapped(...args),
    );
  }
}

/**
 * For a system that counts anyone at 0 HP as defeated, and overlooks the defeated status.
 * @param {import("./adapter.js").Covers} covers
 */
export function keepInFight(covers) {
  wrap("CONFIG.Combatant.documentClass.prototype.isDefeated", (combatant, wrapped) => {
    if (!covers(combatant.actor)) return wrapped();
    return combatant.defeated || combatant.actor.statuses.has(CONFIG.specialStatusEffects.DEFEATED);
  });
}
