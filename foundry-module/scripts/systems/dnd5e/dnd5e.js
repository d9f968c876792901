import { declaredTracks } from "../../core/ruleset.js";
import { ACTOR, Adapter, asNumber, movedBy, numberAt } from "../../sheets/adapter.js";
import { isVersion5, relyOnBonuses } from "./bonuses.js";
import { watchCards } from "./cards.js";
import { endConcentration, resumeConcentration } from "./concentration.js";
import { watchDamage } from "./damage.js";
import { watchDeathSaves } from "./death-save.js";
import { deathWard, enduranceLeft, featureScores, rageUses } from "./features.js";
import { askModules, rollDice, rollScores } from "./rolls.js";
import { isLeftToSystem, isReturning, isSpare, watchForms } from "./forms.js";
import { EXHAUSTION, exhaustionOf, watchExhaustion } from "./exhaustion.js";
import { leaveHint } from "../../sheets/hints.js";
import { on } from "../../sheets/hooks.js";
import { six } from "../../sheets/score-paths.js";
import { wrap, wrapIfPresent } from "../../sheets/wrap.js";

/** @import { Covers } from "../../sheets/adapter.js" */

const HP = "system.attributes.hp";
const VALUE = `${HP}.value`;
const TEMP = `${HP}.temp`;
const DEATH = "system.attributes.death";
const EFFECT = "CONFIG.ActiveEffect.documentClass.prototype";
// The step that adds an effect's other conditions has moved twice, last to the effect's data.
const RIDERS = [
  "CONFIG.ActiveEffect.dataModels.base.prototype.collectRiders",
  `${EFFECT}.collectRiderConditions`,
  `${EFFECT}.createRiderConditions`,
];

/** D&D 5e, versions 5 and 6. */
export class Dnd5e extends Adapter {
  static outranksPaths = true;
  id = "dnd5e";
  actorTypes = ["character", "npc"];
  hpPath = VALUE;
  maxPath = `${HP}.effectiveMax`;
  schemaClamps = true;
  // The usual bar, `attributes.hp`, goes through `applyDamage` and is read there.
  bar = "attributes.hp.value";
  scorePaths = six("abilities");
  derivesModifiers = true;
  lowersDerived = true;
  /** @type {Adapter["tracks"]} */
  tracks = {
    successes: { kind: "field", at: `${DEATH}.success`, secret: true },
    failures: { kind: "field", at: `${DEATH}.failure`, secret: true },
    exhaustion: { kind: "field", at: EXHAUSTION, read: exhaustionOf },
    prone: { kind: "effect", at: "prone" },
    inspiration: { kind: "field", at: "system.attributes.inspiration" },
    death_ward: { kind: "effect", find: deathWard },
    relentless_endurance: { kind: "uses", find: enduranceLeft },
    rage_uses: { kind: "uses", find: rageUses },
  };
  talentTypes = ["feat"];
  restorable = [TEMP];
  statusIds = { dazed: "stunned", mute: "silenced" };
  writeOptions = { dnd5e: { concentrationCheck: false } };
  needs = [`${ACTOR}.applyDamage`, `${ACTOR}.rollDeathSave`];

  /** How long each actor's latest rest was. @type {WeakMap<Figure, number>} */
  #restHours = new WeakMap();

  /** A maximum that is drained to 0 is no blank sheet. @param {Figure} actor */
  isFilledIn(actor) {
    return (numberAt(actor, `${HP}.max`) ?? 0) > 0;
  }

  /** @param {Figure} actor @param {boolean} optedIn */
  leavesAlone(actor, optedIn) {
    return isLeftToSystem(actor, optedIn, this.health(actor).hp);
  }

  isSpare = isSpare;

  advice() {
    return game.modules.get("midi-qol")?.active ? ["midi"] : [];
  }

  /** What is stored stays put when an effect lowers the maximum. @param {Figure} actor */
  health(actor) {
    const health = super.health(actor);
    return { ...health, hp: Math.min(health.hp, health.max) };
  }

  /** A level of 0 only means that the sheet has no class. @param {Figure} actor */
  scores(actor) {
    const level = numberAt(actor, "system.details.level");
    const own = { ...rollScores(actor), ...featureScores(actor) };
    return { ...super.scores(actor), ...(level ? { level } : {}), ...own };
  }

  /** @param {Figure} actor */
  dice(actor) {
    return rollDice(actor);
  }

  /** @param {Figure} actor @param {Figure | null} [helper] */
  beforeEvent(actor, helper) {
    if (!countsSaves()) return;
    if (this.health(actor).hp > 0) askModules(actor, []);
    else askModules(actor, featureScores(actor).relentless_rage ? ["save", "con_save"] : ["save"]);
    if (helper) askModules(helper, ["medicine"]);
  }

  /** @param {Figure} actor @param {Wire.Result} result */
  async afterEvent(actor, { state: { figure, revision }, strike }) {
    if (figure.condition !== "up") await endConcentration(actor, revision, strike);
    else if (strike) await resumeConcentration(actor, strike);
  }

  /** Each use of a kit is a dose. Only the top one of a stack is partly used. @param {Loose} item */
  doses(item) {
    const { max, spent, autoDestroy } = usesOf(item);
    const quantity = super.doses(item);
    if (max < 2 || quantity < 1) return quantity;
    return (autoDestroy ? quantity : 1) * max - Math.min(spent, max);
  }

  /** An empty kit is left on the sheet, so that undo can refill it. @param {Loose} item @param {number} left */
  dosesUpdate(item, left) {
    const { max, autoDestroy } = usesOf(item);
    if (max < 2) return super.dosesUpdate(item, left);
    if (!autoDestroy) return { "system.uses.spent": Math.max(0, max - left) };
    const kits = Math.ceil(left / max);
    return { ...super.dosesUpdate(item, kits), "system.uses.spent": kits * max - left };
  }

  /** @param {Figure} actor @param {number} amount */
  absorb(actor, amount) {
    const temp = numberAt(actor, TEMP) ?? 0;
    const taken = Math.min(temp, amount);
    return { amount: amount - taken, update: taken ? { [TEMP]: temp - taken } : {} };
  }

  /** @param {Figure} actor @param {Loose} changed @param {Loose} options @returns {Change[]} */
  readChanges(actor, changed, options) {
    const { hp } = this.health(actor);
    const sent = numberAt(changed, VALUE) ?? hp;
    const by = sent === numberAt(actor._source, VALUE) ? 0 : sent - hp;
    const hours = options.isRest ? this.#restHours.get(actor) : undefined;
    if (hours !== undefined) return [{ kind: "healing", amount: Math.max(0, by), hours }];
    if (options.isAdvancement || movesMaximum(actor, changed)) {
      return by ? [{ kind: "other", amount: by }] : [];
    }
    return by || options.bleedoutUnclamped ? super.readChanges(actor, changed, options) : [];
  }

  /** @param {Covers} covers */
  install(covers) {
    super.install(covers);
    relyOnBonuses();
    watchExhaustion();
    watchDamage(covers, this.buttons);
    watchDeathSaves(covers, this.buttons);
    watchCards(covers, this.buttons);
    watchForms(covers, this.buttons);
    watchSheets(covers);
    this.#watchRests(covers);
    holdBack(covers);
  }

  /** @param {Covers} covers */
  #watchRests(covers) {
    const mayRest = (/** @type {Figure} */ actor) => !covers(actor) || this.buttons.mayRest(actor);
    // The last of these catches a figure that falls while the rest's dialog is open.
    for (const step of ["ShortRest", "LongRest", "RestCompleted"]) on(`dnd5e.pre${step}`, mayRest);
    wrapIfPresent(`${ACTOR}.rollHitDie`, async (actor, wrapped, ...args) =>
      mayRest(actor) ? wrapped(...args) : null,
    );
    on("dnd5e.preRestCompleted", (actor, { updateData }, { duration, type }) => {
      if (!covers(actor) || !Number.isFinite(duration)) return;
      // An Epic Heroism rest is shorter, and must do as much good.
      this.#restHours.set(actor, Math.max(Math.floor(duration / 60), type === "long" ? 8 : 1));
      // A short rest may change nothing, and it is read from its update.
      if (numberAt(foundry.utils.expandObject(updateData), VALUE) !== undefined) return;
      updateData[VALUE] = this.health(actor).hp;
    });
    on("dnd5e.rollHitDieV2", (_rolls, { subject, updates }) => {
      const by = (updates.actor[VALUE] ?? 0) - this.health(subject).hp;
      if (by > 0 && covers(subject))
        leaveHint(subject, { change: { ...movedBy(by), magical: false } });
    });
  }
}

const countsSaves = () => declaredTracks().some(({ name }) => name === "failures");

/** @param {Loose} item */
const usesOf = (item) => ({
  max: numberAt(item, "system.uses.max") ?? 0,
  spent: numberAt(item, "system.uses.spent") ?? 0,
  autoDestroy: Boolean(item.system.uses?.autoDestroy),
});

/** The hit point settings move the value along with the maximum. @param {Figure} actor @param {Loose} changed */
function movesMaximum(actor, changed) {
  return ["max", "tempmax", "bonuses.level", "bonuses.overall"].some((key) => {
    const [was, now] = [actor._source, changed].map((data) =>
      foundry.utils.getProperty(data, `${HP}.${key}`),
    );
    return now !== undefined && String(now || "") !== String(was || "");
  });
}

/** A sheet takes "-12" as a sum, and has clamped the result by the time that it updates. @param {Covers} covers */
function watchSheets(covers) {
  const watched = new WeakSet();
  on("renderActorSheetV2", (sheet, element) => {
    if (watched.has(element)) return;
    watched.add(element);
    const read = (/** @type {Loose} */ { target }) => {
      if (target.name !== VALUE || target.type !== "text" || !covers(sheet.document)) return;
      const by = /^[+-]/.test(target.value) ? asNumber(target.value) : undefined;
      if (by) leaveHint(sheet.document, { change: movedBy(by) });
    };
    element.addEventListener("change", read, { capture: true });
  });
}

/** @param {Covers} covers */
function holdBack(covers) {
  // Healing from 0 wipes the marks, which undo and any turns that still wait will need.
  wrap(`${ACTOR}._preUpdate`, async (actor, wrapped, changed, options, ...rest) => {
    if (isReturning(actor) && !options.bleedout?.commit)
      delete changed.system?.attributes?.hp?.value;
    const marks = () => /** @type {Loose} */ (foundry.utils.getProperty(changed, DEATH));
    const sent = { ...marks() };
    const allowed = await wrapped(changed, options, ...rest);
    const death = covers(actor) && countsSaves() && marks();
    for (const mark of death ? ["success", "failure"] : []) {
      if (mark in sent) death[mark] = sent[mark];
      else delete death[mark];
    }
    return allowed;
  });
  // Above 0 it only takes off what it put on, which may have been before the rules came.
  if (!isVersion5())
    wrapIfPresent(`${ACTOR}.updateDowned`, (actor, wrapped, ...args) =>
      covers(actor) && !numberAt(actor, VALUE) ? undefined : wrapped(...args),
    );
  // Unconscious brings a separate Prone, which undo would leave. The rules add their own.
  wrapIfPresent(RIDERS, async (self, wrapped, ...args) => {
    const effect = self.parent?.documentName === "ActiveEffect" ? self.parent : self;
    return effect.flags.bleedout?.effect ? [] : wrapped(...args);
  });
}
