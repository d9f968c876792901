import { ACTOR, Adapter, asNumber, numberAt, SIX_SCORES } from "../sheets/adapter.js";
import { six } from "../sheets/score-paths.js";
import { withHint } from "../sheets/hints.js";
import { wrapIfPresent } from "../sheets/wrap.js";

/** @import { Covers } from "../sheets/adapter.js" */

const HP = "system.hp.value";
// The system's one rest has no length. It restores all HP and magic dice, as a night does.
const NIGHT_HOURS = 8;
// Scores run from 2 to 12 here, and from 3 to 18 in the rules.
const SCALE = 1.5;

/** GLOG 2d6. Its early builds have no damage button. */
export class Glog2d6 extends Adapter {
  static outranksPaths = true;
  id = "glog2d6";
  read = "1.0.24: template.json, module/actor/systems/actor-attribute-system.mjs";
  actorTypes = ["character", "npc", "hireling"];
  hpPath = "system.hp.value";
  maxPath = "system.hp.max";
  scorePaths = {
    ...six("attributes", "effectiveValue", "effectiveMod"),
    level: "system.details.level",
  };
  lowered = "value";
  talentTypes = ["feature"];

  /** Actors whose rest has yet to be seen in an update. @type {WeakSet<Figure>} */
  #resting = new WeakSet();

  /** @param {Figure} actor */
  scores(actor) {
    const scaled = Object.entries(super.scores(actor)).map(([name, value]) => [
      name,
      SIX_SCORES.includes(name) ? Math.floor(value * SCALE) : value,
    ]);
    return Object.fromEntries(scaled);
  }

  /** @param {string} score @param {number} value @param {number} by */
  movedScore(score, value, by) {
    if (!SIX_SCORES.includes(score) || !by) return value + by;
    return Math.floor((Math.ceil(value / SCALE) + by) * SCALE);
  }

  /** @param {string} score @param {number} change */
  onSheetScale(score, change) {
    return SIX_SCORES.includes(score) ? Math.round(change / SCALE) : change;
  }

  /** @param {Figure} actor @param {Loose} changed @param {Loose} options @returns {Change[]} */
  readChanges(actor, changed, options) {
    const { hp } = this.health(actor);
    const amount = (numberAt(changed, HP) ?? hp) - hp;
    const isRest = amount >= 0 && this.#resting.delete(actor);
    if (!isRest) return super.readChanges(actor, changed, options);
    return [{ kind: "healing", amount, hours: NIGHT_HOURS }];
  }

  /** @param {Covers} covers */
  install(covers) {
    super.install(covers);
    Hooks.on("renderChatMessageHTML", (_message, html) => {
      html.addEventListener("click", (event) => this.#applyCard(event, covers), { capture: true });
    });
    wrapIfPresent(`${ACTOR}.rest`, (actor, wrapped, ...args) =>
      covers(actor) ? this.#rest(actor, () => wrapped(...args)) : wrapped(...args),
    );
    // After a rest that restores nothing, the sheet would say that the figure has fully recovered.
    /** @type {Loose} */ (Hooks).on(
      "renderActorSheet",
      (/** @type {Loose} */ { actor }, /** @type {Loose} */ html) => {
        const stop = (/** @type {Loose} */ event) => {
          if (!event.target.closest(".rest-btn") || !covers(actor) || this.buttons.mayRest(actor))
            return;
          event.preventDefault();
          event.stopPropagation();
        };
        html[0].addEventListener("click", stop, { capture: true });
      },
    );
    // Only a fumbled defence calls this. The sheet's own button goes another way.
    wrapIfPresent(`${ACTOR}.rollTraumaSave`, async (actor, wrapped, ...args) =>
      covers(actor) ? undefined : wrapped(...args),
    );
  }

  /** @param {Figure} actor @param {() => Promise<unknown>} rest */
  async #rest(actor, rest) {
    if (!this.buttons.mayRest(actor)) return { hpRestored: 0, mdRestored: 0 };
    this.#resting.add(actor);
    try {
      const result = await rest();
      // With nothing to restore, the system makes no update.
      if (this.#resting.has(actor)) await actor.update({ [HP]: this.health(actor).hp });
      return result;
    } finally {
      this.#resting.delete(actor);
    }
  }

  /**
   * The button's own handler can't be wrapped. It drops anyone to 0 on a critical hit and calls
   * for a trauma save, so for a covered actor the click stops here.
   * @param {Loose} event @param {Covers} covers
   */
  async #applyCard(event, covers) {
    const button = event.target.closest(".apply-damage-btn");
    const actor = button && targetOf(button.dataset);
    const damage = asNumber(button?.dataset.damage);
    if (!actor || damage === undefined || !covers(actor)) return;
    event.stopPropagation();
    // The system would pass the blow to every GM's tab, and it would land once for each.
    if (!actor.isOwner) {
      ui.notifications.warn(game.i18n.localize("BLEEDOUT.advice.ownerApplies"));
      return;
    }
    button.disabled = true;
    const amount = Math.max(0, damage);
    /** @type {Change} */
    const change = { kind: "wound", amount, critical: Boolean(button.dataset.crit) };
    const left = Math.max(0, this.health(actor).hp - amount);
    await withHint(actor, { change }, () => actor.update({ [HP]: left }));
  }
}

/** A card names an actor by id or uuid, or a token by uuid. @param {DOMStringMap} dataset @returns {Figure | undefined} */
function targetOf({ targetUuid, targetId }) {
  const name = targetUuid ?? targetId ?? "";
  /** @type {Loose} */
  const found = name.includes(".") ? fromUuidSync(name) : game.actors.get(name);
  return found?.documentName === "Token" ? found.actor : found;
}
