import { dealt, isMaximum } from "./blows.js";
import { withHint } from "./hints.js";
import { keepInFight, Mapped } from "./mapped.js";
import { weaponOn } from "./weapons.js";

/** Old-School Essentials. */
export class Ose extends Mapped {
  /** @type {ReturnType<typeof watchCards>} */
  #readCard = () => ({});

  /** @param {Figure} actor @param {Loose[]} args @param {() => unknown} route */
  applyDamage(actor, [amount, multiplier], route) {
    const change = dealt(amount, multiplier);
    if (change.kind === "wound") Object.assign(change, this.#readCard(amount));
    return withHint(actor, { change }, route);
  }

  /** @param {import("./adapter.js").Covers} covers */
  install(covers) {
    super.install(covers);
    keepInFight(covers);
    this.#readCard = watchCards();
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
    const message = touched?.message;
    const rolls = message.rolls.length ? message.rolls.slice(-1) : [drawnRoll(total)];
    return { maximum: isMaximum(rolls), ...weaponOn(message) };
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
