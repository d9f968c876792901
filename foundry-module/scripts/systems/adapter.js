import { withHint } from "./hints.js";
import { wrap } from "./wrap.js";

/**
 * A whole number, whether it is stored as one or as text.
 * @param {unknown} value
 */
export function asNumber(value) {
  const typed = typeof value === "string" ? value.trim().replace("−", "-") : value;
  const number = typed === "" || !["string", "number"].includes(typeof typed) ? NaN : Number(typed);
  return Number.isFinite(number) ? Math.trunc(number) : undefined;
}

/** @param {object} data @param {string | undefined} path */
export const numberAt = (data, path) =>
  path ? asNumber(foundry.utils.getProperty(data, path)) : undefined;

/** @param {number} by @returns {Change} */
export const movedBy = (by) => ({ kind: by < 0 ? "wound" : "healing", amount: Math.abs(by) });

/** Where a game system keeps things. Each system overrides what differs. */
export class Adapter {
  id = "";
  /** The actor types that have health. Empty means any that has it. @type {string[]} */
  actorTypes = [];
  hpPath = "";
  maxPath = "";
  /** @type {0 | null} */
  floor = 0;
  /** The token bar's attribute, if its edits should be read here. @type {string | null} */
  bar = null;
  /** By str, dex, con, int, wis, cha and con_mod. @type {Record<string, string>} */
  scorePaths = {};
  quantityPath = "system.quantity";
  /** The item types that talents have. Empty means any. @type {string[]} */
  talentTypes = [];
  /** Paths besides health that undo may put back. @type {string[]} */
  restorable = [];
  /** The system's status ids, by our word for them, where they differ. @type {Record<string, string>} */
  statusIds = { dazed: "stun", blinded: "blind", deafened: "deaf", mute: "silence" };
  /** Added to the options of our own writes of health. */
  writeOptions = {};

  /** Whether the rules could cover this actor. @param {Figure} actor */
  hasHealth(actor) {
    const rightType = !this.actorTypes.length || this.actorTypes.includes(actor.type);
    return rightType && this.fits(actor);
  }

  /** Whether an actor's data is as this adapter expects. @param {Figure} actor */
  fits(actor) {
    return [this.hpPath, this.maxPath].every((path) => numberAt(actor, path) !== undefined);
  }

  /** @param {Figure} actor @returns {Health} */
  health(actor) {
    const hp = numberAt(actor._source, this.hpPath) ?? numberAt(actor, this.hpPath) ?? 0;
    return { hp, max: numberAt(actor, this.maxPath) ?? 0, floor: this.floor };
  }

  /**
   * The update that makes the sheet show `hp`, which is already clamped.
   * @param {Figure} _actor @param {number} hp
   * @param {Record<string, number>} [_also] Restorable paths that the same update sets.
   * @returns {Record<string, unknown>}
   */
  healthUpdate(_actor, hp, _also) {
    return { [this.hpPath]: hp };
  }

  /**
   * What stands between a hit of ours and health, such as temporary HP.
   * @param {Figure} _actor @param {number} amount
   * @returns {{ amount: number, update: Record<string, unknown> }}
   */
  absorb(_actor, amount) {
    return { amount, update: {} };
  }

  /**
   * What an update that came with no hint does to health.
   * @param {Figure} actor @param {Loose} changed @param {Loose} _options
   * @returns {Change[]}
   */
  readChanges(actor, changed, _options) {
    const after = numberAt(changed, this.hpPath);
    const { hp, max } = this.health(actor);
    if (after === undefined || after === hp) return [];
    const newMax = numberAt(changed, this.maxPath) ?? max;
    if (newMax !== max && (after === newMax || after - hp === newMax - max)) {
      return [{ kind: "other", amount: after - hp }];
    }
    return [{ ...movedBy(after - hp), ...(after === 0 && hp > 0 && { exact: false }) }];
  }

  /** @param {Figure} actor @returns {Record<string, number>} */
  scores(actor) {
    const read = Object.entries(this.scorePaths).map(([name, at]) => [name, numberAt(actor, at)]);
    return Object.fromEntries(read.filter(([, value]) => value !== undefined));
  }

  /** The key of an Active Effect that lowers a score. @param {string} score @returns {string | undefined} */
  effectKey(score) {
    return this.scorePaths[score];
  }

  /** @param {Loose} _item */
  isCarried(_item) {
    return true;
  }

  /** The game turn that an encounter is in; 0 before it starts. @param {Loose} combat @returns {number} */
  gameTurn(combat) {
    return combat.round;
  }

  /**
   * Called once, at `setup`: watch the system's routes and hold back its automation.
   * @param {(actor: Figure | null | undefined) => boolean} covers
   */
  install(covers) {
    wrap("CONFIG.Actor.documentClass.prototype.modifyTokenAttribute", (actor, wrapped, ...args) => {
      const [attribute, typed, isDelta] = args;
      const value = asNumber(typed);
      const ours = this.bar && [this.bar, `${this.bar}.value`].includes(attribute);
      if (!ours || value === undefined || !covers(actor)) return wrapped(...args);
      // Core clamps a bar to 0 before any hook sees it.
      const change = movedBy(isDelta ? value : value - this.health(actor).hp);
      if (!isDelta && value === 0 && change.kind === "wound") change.exact = false;
      return withHint(actor, { change, setsHealth: true }, () => wrapped(...args));
    });
  }

  /** Text keys of things that the GM must switch off by hand. Each is told once. @returns {string[]} */
  advice() {
    return [];
  }
}
