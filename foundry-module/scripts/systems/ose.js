import { Adapter, keepInFight } from "../sheets/adapter.js";
import { six } from "../sheets/score-paths.js";
import { isMaximum } from "../sheets/blows.js";

/** Old-School Essentials. */
export class Ose extends Adapter {
  static outranksPaths = true;
  id = "ose";
  read = "2.2.2: actor/data-model-character.js, actor/entity.js, combat/combatant.ts";
  actorTypes = ["character", "monster"];
  hpPath = "system.hp.value";
  maxPath = "system.hp.max";
  hasDamageButton = true;
  scorePaths = { ...six("scores"), level: "system.details.level" };
  derivesModifiers = true;
  quantityPath = "system.quantity.value";
  talentTypes = ["ability"];

  /** The damage is a card's last roll. @type {Adapter["readCard"]} */
  readCard(card) {
    const { message, html } = card;
    const total = [...html.querySelectorAll(".dice-total")].at(-1);
    const rolls = message.rolls.length ? message.rolls.slice(-1) : [drawnRoll(total)];
    return { ...super.readCard(card), maximum: isMaximum(rolls) };
  }

  /** @param {import("../sheets/adapter.js").Covers} covers */
  install(covers) {
    super.install(covers);
    keepInFight(covers);
  }
}

/** An attack's card stores no rolls, and has its dice only as drawn. @param {Element} [total] */
function drawnRoll(total) {
  const drawn = total?.closest(".dice-roll")?.querySelectorAll(".roll:not(.discarded, .rerolled)");
  const dice = [...(drawn ?? [])].map((die) => ({
    faces: Number(die.className.match(/\bd(\d+)\b/)?.[1]),
    values: [Number(die.textContent)],
  }));
  return { dice };
}
