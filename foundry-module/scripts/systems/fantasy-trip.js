import { Adapter, movedBy, numberAt } from "../sheets/adapter.js";
import { wrap } from "../sheets/wrap.js";

const DAMAGE = "system.damage";
const FATIGUE = "system.fatigue";
const MAX = "system.st.max";
const MOD = "system.st.mod";
const STUNNING_BLOW = 8;
// These two decide the system's statuses and its chat lines. Both actor types share them.
const VERDICTS = ["isDead", "isDown"].map(
  (getter) => `CONFIG.Actor.dataModels.character.prototype.${getter}`,
);

/** ST isn't stored: it is the maximum, less damage and fatigue. */
export class FantasyTrip extends Adapter {
  static outranksPaths = true;
  id = "fantasy-trip";
  actorTypes = ["character", "npc"];
  hpPath = DAMAGE;
  maxPath = MAX;
  floor = null;
  bar = "st";
  scorePaths = { dex: "system.dx.value", int: "system.iq.value" };
  lowersDerived = true;
  quantityPath = "system.qty";
  talentTypes = ["talent"];
  restorable = [FATIGUE, MAX, MOD];
  aftermath = [{ status: "stun", overlay: true }];
  needs = VERDICTS;
  // Its Stun only lowers DX.
  cannotAct = ["paralysis", "sleep"];

  /** @param {Figure} actor @returns {Health} */
  health(actor) {
    const { full, fatigue, damage } = stored(actor, {});
    return { hp: full - fatigue - damage, max: full, floor: null, ceiling: full - fatigue };
  }

  /** @param {Figure} actor @param {number} hp @param {Record<string, number>} [also] */
  healthUpdate(actor, hp, also = {}) {
    const { full, fatigue } = stored(actor, foundry.utils.expandObject(also));
    return { [DAMAGE]: full - fatigue - hp };
  }

  /** @param {Figure} actor @param {Loose} changed @returns {Change[]} */
  readChanges(actor, changed) {
    const [was, now] = [stored(actor, {}), stored(actor, changed)];
    const other = now.full - now.fatigue - (was.full - was.fatigue);
    /** @type {Change[]} */
    const changes = [{ kind: "other", amount: other }, movedBy(was.damage - now.damage)];
    return changes.filter((change) => change.amount !== 0);
  }

  /** @param {Figure} actor */
  scores(actor) {
    return { ...super.scores(actor), str: this.health(actor).max };
  }

  /** @param {Loose} item */
  isCarried(item) {
    return item.type === "equipment" && ["readied", "packed"].includes(item.system.location);
  }

  /** @param {Loose} effect @param {number} amount */
  followsBlow(effect, amount) {
    return amount >= STUNNING_BLOW && isButtonsStun(effect) && this.health(effect.parent).hp > 0;
  }

  /** The system's own initiative runs a movement round, then a combat round. @param {Loose} combat */
  gameTurn(combat) {
    const settings = /** @type {Loose} */ (game.settings);
    const known = settings.settings.has("fantasy-trip.useFTInitiative");
    const twoRounds = known && settings.get("fantasy-trip", "useFTInitiative");
    return twoRounds ? Math.ceil(combat.round / 2) : combat.round;
  }

  /** @param {(actor: Figure | null | undefined) => boolean} covers */
  install(covers) {
    super.install(covers);
    for (const getter of VERDICTS) {
      wrap(getter, (model, wrapped) => wrapped() && !covers(model.parent));
    }
    // With those held back, a heavy blow falls through to a stun overlay that would hide ours.
    Hooks.on("preCreateActiveEffect", (/** @type {Loose} */ effect) => {
      const actor = effect.parent?.documentName === "Actor" ? effect.parent : null;
      return !(isButtonsStun(effect) && covers(actor) && this.health(actor).hp <= 0);
    });
    wrap("CONFIG.Actor.documentClass.prototype.update", (actor, wrapped, data, ...rest) =>
      wrapped(covers(actor) ? unglued(actor, data) : data, ...rest),
    );
  }
}

/** The damage button's Stun is an overlay, which a plain click in the HUD isn't. @param {Loose} effect */
const isButtonsStun = (effect) =>
  effect.statuses.has("stun") && Boolean(effect.flags.core?.overlay);

/** @param {Figure} actor @param {object} changed */
function stored(actor, changed) {
  const read = (/** @type {string} */ path) =>
    numberAt(changed, path) ?? numberAt(actor._source, path) ?? 0;
  return { full: read(MAX) + read(MOD), fatigue: read(FATIGUE), damage: read(DAMAGE) };
}

/**
 * The system's damage button joins 3 and "5" into "35". It is caught here, before Foundry can
 * make a number of it. A sheet sends its whole form, so a typed 35 is left alone.
 * @param {Figure} actor @param {Loose} data
 */
function unglued(actor, data) {
  const sent = data?.[DAMAGE];
  if (typeof sent !== "string" || Object.keys(data).length !== 1) return data;
  const before = String(actor.system.damage);
  const blow = sent.slice(before.length);
  if (!sent.startsWith(before) || !/^-?\d+$/.test(blow)) return data;
  return { [DAMAGE]: stored(actor, {}).damage + Math.max(0, Number(blow)) };
}
