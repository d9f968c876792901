// A damage button passes on only a number, so its card is known by the click that began it.
import { msSinceClick } from "../core/last-press.js";

// Damage that a system applies by itself must not be put down to a card that was clicked earlier.
const LIFE_MS = 2000;

/** @type {{ message: Loose, html: HTMLElement } | undefined} */
let touched;

export function watchClicks() {
  Hooks.on("renderChatMessageHTML", (message, html) => {
    for (const type of ["click", "contextmenu"]) {
      html.addEventListener(type, () => (touched = { message, html }), { capture: true });
    }
  });
}

/** The card whose button or menu has just been used, if it shows this amount. @param {unknown} amount */
export function clickedCard(amount) {
  const totals = [...(touched?.html.querySelectorAll(".dice-total, [data-damage]") ?? [])];
  const shown = totals.map((total) => total.getAttribute("data-damage") ?? total.textContent);
  // A card's context menu may be outside the card.
  const justNow = msSinceClick() < LIFE_MS;
  return justNow && shown.includes(String(amount)) ? touched : undefined;
}
