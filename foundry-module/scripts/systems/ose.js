import { ACTOR, Adapter, sixModifiers, sixScores } from "./adapter.js";
import { dealt, isMaximum } from "./blows.js";
import { withHint } from "./hints.js";
import { wrap } from "./wrap.js";

const IS_DEFEATED = "CONFIG.Combatant.documentClass.prototype.isDefeated";

/** Old-School Essentials. */
export class Ose extends Adapter {
  id = "ose";
  actorTypes = ["character", "monster"];
  hpPath = "system.hp.value";
  maxPath = "system.hp.max";
  bar = "hp";
  scorePaths = {
    ...sixScores((key) => `system.scores.${key}.value`),
    ...sixModifiers((key) => `system.scores.${key}.mod`),
    level: "system.details.level",
  };
  derivesModifiers = true;
  quantityPath = "system.quantity.value";
  talentTypes = ["ability"];
  needs = [`${ACTOR}.applyDamage`];

  /** @param {import("./adapter.js").Covers} covers */
  install(covers) {
    super.install(covers);
    const readCard = watchCards();
    wrap(`${ACTOR}.applyDamage`, (actor, wrapped, ...args) => {
      if (!covers(actor)) return wrapped(...args);
      const [amount, multiplier] = args;
      const change = dealt(amount, multiplier);
      if (change.kind === "wound") Object.assign(change, readCard(amount));
      return withHint(actor, { change }, () => wrapped(...args));
    });
    // The system counts anyone at 0 HP as defeated, and overlooks the defeated status.
    wrap(IS_DEFEATED, (combatant, wrapped) => {
      if (!covers(combatant.actor)) return wrapped();
      return (
        combatant.defeated || combatant.actor.statuses.has(CONFIG.specialStatusEffects.DEFEATED)
      );
    });
  }
}

/**
 * A card passes on only the text of its last total, so the card is known by the click that began it.
 * @returns {(amount: unknown) => Partial<Change>}
 */
function watchCards() {
  /** @type {{ message: Loose, html: HTMLElement } | undefined} */
  let touched;
  Hooks.on("renderChatMessageHTML", (message, html) => {
    for (const type of ["click", "contextmenu"]) {
      html.addEventListener(type, () => (touched = { message, html }), { capture: true });
    }
  });
  return (amount) => {
    const total = [...(touched?.html.querySelectorAll(".dice-total") ?? [])].at(-1);
    if (!total || total.textContent !== amount) return {};
    const rolls = touched?.message.rolls;
    return { maximum: isMaximum(rolls.length ? rolls.slice(-1) : [drawnRoll(total)]) };
  };
}

/** An attack's card stores no rolls, and has its dice only as drawn. @param {Element} total */
function drawnRoll(total) {
  const drawn = total.closest(".dice-roll")?.querySelectorAll(".roll:not(.discarded, .rerolled)");
  const dice = [...(drawn ?? [])].map((die) => ({
    faces: Number(die.className.match(/\bd(\d+)\b/)?.[1]),
    values: [Number(die.textContent)],
  }));
  return { dice };
}
