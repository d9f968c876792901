// Draws our cards for this viewer, and keeps their buttons up to date.
import { figureAt } from "../actors/lookup.js";
import { stateOf } from "../actors/state.js";
import { cardId } from "../core/ids.js";
import { loadTemplates, templatesLoaded } from "../core/templates.js";
import { replaceHtml } from "../forms/redraw.js";
import { hasAdapter } from "../systems/current.js";
import { drawCatchUp } from "./catch-up.js";
import { controlsHtml } from "./controls.js";
import { cardHtml, dataOn } from "./data.js";
import { catchUpOn } from "./post.js";
import { listenForPresses } from "./presses.js";

/** @typedef {{ place: WeakRef<HTMLElement>, data: import("./data.js").CardData }} Shown */

/** A message is drawn in several places, perhaps in other windows. @type {Set<Shown>} */
const shown = new Set();

/** `renderChatMessageHTML`. @param {Loose} message @param {HTMLElement} html */
export async function drawCard(message, html) {
  const [data, backlog] = [dataOn(message, "card"), catchUpOn(message)];
  const content = /** @type {HTMLElement | null} */ (html.querySelector(".message-content"));
  if (!content || !(data || backlog)) return;
  // Foundry would tell everyone that the GM rolled something in private.
  if (!message.isContentVisible) return html.style.setProperty("display", "none");
  if (!templatesLoaded()) await loadTemplates();
  if (backlog) return drawCatchUp(content, backlog);
  const seesCountdown =
    !data.secretCountdown || game.user.isGM || Boolean(figureAt(data.uuid)?.isOwner);
  content.innerHTML = cardHtml(data, {
    seesCountdown,
    struck: Boolean(message.flags.bleedout.struck),
  });
  const place = /** @type {HTMLElement} */ (content.querySelector(".bleedout-controls"));
  const card = { place: new WeakRef(place), data };
  listenForPresses(place);
  shown.add(card);
  if (hasAdapter()) redraw([card]);
}

/** @param {import("./data.js").CardData} data */
const isUndo = ({ lines }) => lines.some(({ text }) => text.key.startsWith("undone."));

export const redrawCards = () => redraw(shown);

/** @param {Iterable<Shown>} cards */
function redraw(cards) {
  /** @type {Map<string, State | null>} */
  const states = new Map();
  for (const card of cards) {
    const [place, { uuid, revision, offered }] = [card.place.deref(), card.data];
    if (!place) {
      shown.delete(card);
      continue;
    }
    const actor = figureAt(uuid);
    if (!states.has(uuid)) states.set(uuid, actor && stateOf(actor));
    const state = states.get(uuid);
    const live = state?.card === revision ? state : null;
    const last = state?.undo?.revision ?? "";
    // An undo's own card shows no event, so it goes on back through those that had no card.
    const goesOn = live && !live.question && isUndo(card.data) && !game.messages.has(cardId(last));
    const undo = last === revision || goesOn ? state?.undo : null;
    replaceHtml(place, controlsHtml(actor, { live, undo, stale: live ? [] : offered }));
  }
}
