import { ACTOR, Adapter, asNumber, movedBy, numberAt, sixScores } from "./adapter.js";
import { isMaximum } from "./blows.js";
import { dropHint, leaveHint } from "./hints.js";
import { wrap, wrapIfPresent } from "./wrap.js";

/** @import { Covers } from "./adapter.js" */

const HP = "system.attributes.hp";
const VALUE = `${HP}.value`;
const TEMP = `${HP}.temp`;
const EFFECT = "CONFIG.ActiveEffect.documentClass.prototype";

/** D&D 5e, versions 5 and 6. */
export class Dnd5e extends Adapter {
  id = "dnd5e";
  actorTypes = ["character", "npc"];
  hpPath = VALUE;
  maxPath = `${HP}.effectiveMax`;
  schemaClamps = true;
  // The usual bar, `attributes.hp`, goes through `applyDamage` and is read there.
  bar = "attributes.hp.value";
  scorePaths = {
    ...sixScores((key) => `system.abilities.${key}.value`),
    con_mod: "system.abilities.con.mod",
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

  /** What is stored stays put when an effect lowers the maximum. @param {Figure} actor */
  health(actor) {
    const health = super.health(actor);
    return { ...health, hp: Math.min(health.hp, health.max) };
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
    watchDamage(covers);
    watchSheets(covers);
    this.#watchRests(covers);
    holdBack(covers);
  }

  /** @param {Covers} covers */
  #watchRests(covers) {
    on("dnd5e.preRestCompleted", (actor, { updateData }, { duration }) => {
      if (!covers(actor) || !Number.isFinite(duration)) return;
      this.#restHours.set(actor, Math.floor(duration / 60));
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

/** @param {string} hook @param {(...args: Loose[]) => void} listener */
const on = (hook, listener) => /** @type {Loose} */ (Hooks).on(hook, listener);

/** The hit point settings move the value along with the maximum. @param {Figure} actor @param {Loose} changed */
function movesMaximum(actor, changed) {
  return ["max", "tempmax", "bonuses.level", "bonuses.overall"].some((key) => {
    const [was, now] = [actor._source, changed].map((data) =>
      foundry.utils.getProperty(data, `${HP}.${key}`),
    );
    return now !== undefined && String(now || "") !== String(was || "");
  });
}

/** Cards, the token bar and macros all call `applyDamage`. Its hooks share one `options`. @param {Covers} covers */
function watchDamage(covers) {
  const [parts, hints] = [new WeakMap(), new WeakMap()];
  on("dnd5e.calculateDamage", (_actor, damages, options) => void parts.set(options, damages));
  on("dnd5e.preApplyDamage", (actor, amount, updates, options) => {
    if (!covers(actor)) return;
    const before = { ...actor.system.attributes.hp };
    const hint = {
      // Read late, since another module's hook may yet change the update.
      get change() {
        const change = blow(before, amount, updates[VALUE], options);
        return { ...change, ...details(change, parts.get(options) ?? [], options) };
      },
    };
    hints.set(options, hint);
    leaveHint(actor, hint);
  });
  wrap(`${ACTOR}.applyDamage`, async (actor, wrapped, damages, options = {}) => {
    try {
      return await wrapped(damages, options);
    } finally {
      dropHint(actor, hints.get(options));
    }
  });
}

/**
 * @param {{ value: number, temp: number | null }} before
 * @param {number} amount After resistances, and before temporary HP. Healing is negative.
 * @param {number} after @param {Loose} options @returns {Change}
 */
function blow({ value, temp }, amount, after, options) {
  if (amount < 0) return movedBy(-amount);
  if (amount === 0 && after !== value) return { kind: "other", amount: after - value };
  if (after > 0) return movedBy(after - value);
  const through = Math.max(value, amount - (temp ?? 0));
  const typedZero = options.isDelta === false && through === value;
  return { kind: "wound", amount: through, ...(typedZero && { exact: false }) };
}

/** @param {Change} change @param {Loose[]} parts @param {Loose} options @returns {Partial<Change>} */
function details({ kind }, parts, options) {
  /** @type {Loose[] | undefined} */
  const rolls = (options.originatingMessage ?? options.origin)?.rolls;
  if (kind === "healing") {
    const magical = parts.some((part) => part.value < 0 && part.properties?.has?.("mgc"));
    return magical || rolls ? { magical } : {};
  }
  if (kind !== "wound") return {};
  const harmful = parts.filter((part) => part.value > 0 && part.type !== "temphp");
  const type = harmful.sort((a, b) => b.value - a.value)[0]?.type;
  const critical = rolls?.some((roll) => Boolean(roll.options.isCritical));
  return { ...(type && { type }), ...(rolls && { critical, maximum: isMaximum(rolls) }) };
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
  wrap(`${ACTOR}.rollDeathSave`, async (actor, wrapped, ...args) => {
    if (!covers(actor)) return wrapped(...args);
    ui.notifications.info(game.i18n.localize("BLEEDOUT.advice.noDeathSaves"));
    return null;
  });
  wrapIfPresent(`${ACTOR}.updateDowned`, (actor, wrapped, ...args) =>
    covers(actor) ? undefined : wrapped(...args),
  );
  // Unconscious brings a separate Prone, which would outlast our effect. Version 6 renamed the step.
  for (const method of ["createRiderConditions", "collectRiderConditions"]) {
    wrapIfPresent(`${EFFECT}.${method}`, async (effect, wrapped, ...args) =>
      effect.flags.bleedout?.effect ? [] : wrapped(...args),
    );
  }
}
