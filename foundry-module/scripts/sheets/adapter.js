import { markAftermath, redoAftermath } from "./aftermath.js";
import { withHint } from "./hints.js";
import { exists, wrap } from "./wrap.js";

export const ACTOR = "CONFIG.Actor.documentClass.prototype";
const MOST_TYPED = 9999;

/** @typedef {(actor: Figure | null | undefined) => boolean} Covers */

/**
 * What the rest of the module does about the buttons on a covered figure's sheet.
 * @typedef {object} SheetButtons
 * @property {(actor: Figure) => boolean} mayRest Tells the user why, if it may not.
 * @property {(actor: Figure) => Promise<void>} deathSave Rolls what is due, or says when it is.
 * @property {(from: Figure) => (to: Figure) => Promise<void>} [handOver] Gets ready to move a figure to the actor that is its other form.
 * @property {(actor: Figure, amount: number) => Promise<Reply> | null} [undoBlow] Undoes that blow, if it is the figure's last event.
 */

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
export const movedBy = (by) => ({ kind: by > 0 ? "healing" : "wound", amount: Math.abs(by) });

export const SIX_SCORES = ["str", "dex", "con", "int", "wis", "cha"];

/** The paths of the six scores. @param {(score: string) => string} pathOf */
export const sixScores = (pathOf) =>
  Object.fromEntries(SIX_SCORES.map((key) => [key, pathOf(key)]));

/** The paths of their modifiers. @param {(score: string) => string} pathOf */
export const sixModifiers = (pathOf) =>
  Object.fromEntries(SIX_SCORES.map((key) => [`${key}_mod`, pathOf(key)]));

/**
 * An update of a number. One that is stored as text stays text.
 * @param {Loose} document @param {string} path @param {number} value
 */
export function numberUpdate(document, path, value) {
  const asText = typeof foundry.utils.getProperty(document._source, path) === "string";
  return { [path]: asText ? String(value) : value };
}

/** Where a game system keeps things. Each system overrides what differs. */
export class Adapter {
  id = "";
  /** The actor types that have health. Empty means any that has it. @type {string[]} */
  actorTypes = [];
  hpPath = "";
  maxPath = "";
  /** @type {0 | null} */
  floor = 0;
  /** Whether health that is set to 0 means just that. Otherwise the blow may have been harder. */
  exactZero = false;
  /** Whether the system's schema lifts health to 0, which may be before any hook sees it. */
  schemaClamps = false;
  /** The token bar's attribute, if its edits should be read here. @type {string | null} */
  bar = null;
  /** By the rules' names, such as con, con_mod and level. @type {Record<string, string>} */
  scorePaths = {};
  /** Whether a modifier follows its score when an Active Effect lowers the score. */
  derivesModifiers = false;
  /** The scores that damage wears down, each with the path of its full value. @type {Record<string, string>} */
  pools = {};
  /** The rules' counters that the sheet has a place for, by name. @type {Record<string, string>} */
  counterPaths = {};
  /** Those of them that tell how near death is. @type {string[]} */
  secretCounters = [];
  quantityPath = "system.quantity";
  /** The item types that talents have. Empty means any. @type {string[]} */
  talentTypes = [];
  /** Paths besides health that undo may put back. @type {string[]} */
  restorable = [];
  /** The statuses that it adds when `followsBlow` says so. @type {{ status: string, overlay: boolean }[]} */
  aftermath = [];
  /** The system's status ids, by our word for them, where they differ. @type {Record<string, string>} */
  statusIds = { dazed: "stun", blinded: "blind", deafened: "deaf", mute: "silence" };
  /** The ids of the statuses under which no one can act, with the most general last. */
  cannotAct = "paralysis paralyzed petrified sleep sleeping stun stunned incapacitated".split(" ");
  /** Added to the options of our own writes of health. */
  writeOptions = {};
  /** The options that a ruleset starts with here, by its id. @type {Record<string, Wire.Values>} */
  ruleOptions = {};
  /** What `install` wraps and can't do without. @type {string[]} */
  needs = [];
  /** Set before `install`. @type {SheetButtons} */
  buttons = { mayRest: () => true, deathSave: async () => {} };

  /**
   * Whether the rules could cover this actor. A new sheet, at 0 of 0, is not a fallen figure.
   * @param {Figure} actor
   */
  hasHealth(actor) {
    const rightType = !this.actorTypes.length || this.actorTypes.includes(actor.type);
    return rightType && numberAt(actor, this.hpPath) !== undefined && this.isFilledIn(actor);
  }

  /**
   * Whether the game system keeps this actor to itself, as it does a summoned creature.
   * @param {Figure} _actor @param {boolean} _optedIn Whether the GM asked for it by name.
   */
  leavesAlone(_actor, _optedIn) {
    return false;
  }

  /** Whether it is only another body of a character who is elsewhere. @param {Figure} _actor */
  isSpare(_actor) {
    return false;
  }

  /** @param {Figure} actor */
  isFilledIn(actor) {
    return (numberAt(actor, this.maxPath) ?? 0) > 0;
  }

  /**
   * Whether an actor's data is as this adapter expects. A field that is left blank is.
   * @param {Figure} actor
   */
  fits(actor) {
    const values = [this.hpPath, this.maxPath].map((at) => foundry.utils.getProperty(actor, at));
    return values.every((value) => value === null || value === "" || asNumber(value) !== undefined);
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
   * @param {Figure} actor @param {Loose} changed @param {Loose} options
   * @returns {Change[]}
   */
  readChanges(actor, changed, options) {
    const after = options?.bleedoutUnclamped ?? numberAt(changed, this.hpPath);
    const { hp, max } = this.health(actor);
    if (after === undefined || after === hp) return [];
    const newMax = numberAt(changed, this.maxPath) ?? max;
    if (newMax !== max && (after === newMax || after - hp === newMax - max)) {
      return [{ kind: "other", amount: after - hp }];
    }
    return [this.#setTo(actor, after)];
  }

  /** What a number in the token bar does. @param {Figure} actor @param {number} value @param {boolean} isDelta */
  barChange(actor, value, isDelta) {
    return isDelta ? movedBy(value) : this.#setTo(actor, value);
  }

  /** @param {Figure} actor @param {number} to @returns {Change} */
  #setTo(actor, to) {
    const { hp, max, floor } = this.health(actor);
    const stopped = to === 0 && hp > 0 && !this.exactZero;
    // True health may be lower than the sheet's, so the difference doesn't say it all.
    const mayHide = floor === 0 && (hp === 0 || (hp < max && to >= max));
    return {
      ...movedBy(to - hp),
      ...(stopped && { exact: false }),
      ...(mayHide && { to: Math.clamp(to, -MOST_TYPED, MOST_TYPED) }),
    };
  }

  /** Every score that the sheet shows, even as 0. @param {Figure} actor @returns {Record<string, number>} */
  scores(actor) {
    const read = Object.entries(this.scorePaths).map(([name, at]) => [name, numberAt(actor, at)]);
    return Object.fromEntries(read.filter(([, value]) => value !== undefined));
  }

  /**
   * What `scores` would give if the number on the sheet moved by this much.
   * @param {string} _score @param {number} value @param {number} by
   */
  movedScore(_score, value, by) {
    return value + by;
  }

  /** How far the sheet's number moves for a change in the rules' score. @param {string} _score @param {number} change */
  onSheetScale(_score, change) {
    return change;
  }

  /**
   * The key of an Active Effect that lowers a score.
   * @param {string} score @param {Figure} [_actor] @returns {string | undefined}
   */
  effectKey(score, _actor) {
    return Object.hasOwn(this.scorePaths, score) ? this.scorePaths[score] : undefined;
  }

  /** One of `counterPaths`, as the system counts it. @param {Figure} actor @param {string} path */
  counterAt(actor, path) {
    return numberAt(actor._source, path);
  }

  /** The names of its talents. @param {Figure} actor @returns {string[]} */
  talents(actor) {
    const { talentTypes: types } = this;
    const items = actor.items.filter((item) => !types.length || types.includes(item.type));
    return items.map((item) => item.name);
  }

  /** @param {Loose} _item */
  isCarried(_item) {
    return true;
  }

  /** How many doses an item holds. @param {Loose} item */
  doses(item) {
    return numberAt(item._source, this.quantityPath) ?? numberAt(item, this.quantityPath) ?? 0;
  }

  /** The update that leaves an item with this many. @param {Loose} item @param {number} left */
  dosesUpdate(item, left) {
    return numberUpdate(item, this.quantityPath, left);
  }

  /**
   * Whether the system adds this Active Effect after a blow of this much.
   * @param {Loose} _effect @param {number} _amount
   */
  followsBlow(_effect, _amount) {
    return false;
  }

  /**
   * Remove what the system added because of a blow, or redo it for the corrected one. It can be
   * repeated without harm.
   * @param {Figure} actor @param {string} blow The blow's id.
   * @param {import("./aftermath.js").Blow | null} [instead] The blow that it was corrected to.
   */
  takeBack(actor, blow, instead) {
    return redoAftermath(this, actor, blow, instead);
  }

  /** The game turn that an encounter is in; 0 before it starts. @param {Loose} combat @returns {number} */
  gameTurn(combat) {
    return combat.round;
  }

  /**
   * Called once, at `setup`: watch the system's routes and hold back its automation.
   * @param {Covers} covers
   */
  install(covers) {
    // Checked first, so that an adapter that is given up leaves nothing wrapped.
    const missing = this.needs.find((target) => !exists(target));
    if (missing) throw new Error(`Bleedout can't find ${missing}.`);
    markAftermath(this);
    if (this.schemaClamps) this.#keepUnclamped(covers);
    wrap(`${ACTOR}.modifyTokenAttribute`, (actor, wrapped, ...args) => {
      const [attribute, typed, isDelta] = args;
      const value = asNumber(typed);
      const ours = this.bar && [this.bar, `${this.bar}.value`].includes(attribute);
      if (!ours || value === undefined || !covers(actor)) return wrapped(...args);
      // Core clamps a bar to 0 before any hook sees it.
      const change = this.barChange(actor, value, isDelta);
      return withHint(actor, { change, setsHealth: true }, () => wrapped(...args));
    });
  }

  /** @param {Covers} covers */
  #keepUnclamped(covers) {
    wrap(`${ACTOR}.update`, (actor, wrapped, data, options) => {
      const sent = asNumber(data?.[this.hpPath]) ?? numberAt(data ?? {}, this.hpPath) ?? 0;
      const lost = sent < 0 && covers(actor);
      return wrapped(data, lost ? { ...options, bleedoutUnclamped: sent } : options);
    });
  }

  /** Text keys of things that the GM must switch off by hand. Each is told once. @returns {string[]} */
  advice() {
    return [];
  }
}
