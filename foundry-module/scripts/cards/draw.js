// Draws our cards for this viewer, and keeps the live ones true.
import { figureAt } from "../actors/lookup.js";
import { accessTo } from "../actors/secrecy.js";
import { cardId } from "../core/ids.js";
import { loadTemplates, templatesLoaded } from "../core/templates.js";
import { replaceHtml } from "../forms/redraw.js";
import { presentTurn } from "../turns/clock.js";
import { cardHtml } from "./card-html.js";
import { drawCatchUp } from "./catch-up.js";
import { controlsHtml } from "./controls.js";
import { dataOn, notesOn } from "./data.js";
import { isTold, latestOn, liveMessage, messageOf } from "./log.js";
import { catchUpOn } from "./post.js";
import { listenForPresses } from "./presses.js";
import { sightOf, tellOfChange } from "./sight.js";

/** @import { Sight } from "./sight.js" */
/** @typedef {{ place: WeakRef<HTMLElement>, message: Loose, placed?: boolean, drawnFor?: string }} Shown */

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
  const card = { place: new WeakRef(content), message };
  listenForPresses(content);
  shown.add(card);
  redraw([card]);
}

export function redrawCards() {
  redraw([...shown].filter(inUse));
  tellOfChange();
}

/** A message that Foundry has drawn again, or deleted, leaves its old element behind. @param {Shown} card */
function inUse(card) {
  const place = card.place.deref();
  if (!place) shown.delete(card);
  card.placed ||= place?.isConnected;
  return place && (place.isConnected || !card.placed);
}

/** @param {Shown[]} cards */
function redraw(cards) {
  /** @type {Map<string, ReturnType<typeof lookAt>>} */
  const figures = new Map();
  for (const card of cards) {
    const { message } = card;
    const data = dataOn(message, "card");
    if (!data) continue;
    const figure = figures.get(data.uuid) ?? lookAt(data.uuid);
    figures.set(data.uuid, figure);
    const { access, sight } = figure;
    const [asks, live] = [message.id === figure.asks, message.id === figure.live];
    const undo = message.id === figure.undoes ? sight?.state?.undo : null;
    const folded = !asks && !live;
    const drawnFor = folded ? `${access} ${undo?.revision}` : undefined;
    if (folded && drawnFor === card.drawnFor) continue;
    card.drawnFor = drawnFor;
    const buttons = asks ? { question: sight?.question } : { offers: live ? sight?.offers : [] };
    const html = cardHtml(data, {
      access,
      folded,
      struck: Boolean(message.flags.bleedout.struck),
      notes: notesOn(message),
      sight: live ? sight : null,
      controls: controlsHtml(buttons, undo),
    });
    replaceHtml(/** @type {HTMLElement} */ (card.place.deref()), html);
  }
}

/** What a figure's cards are drawn from, with the ids of those that have a part to play. @param {string} uuid */
function lookAt(uuid) {
  const actor = figureAt(uuid);
  const sight = sightOf(actor);
  const state = sight?.state;
  return {
    access: accessTo(actor),
    sight,
    asks: state?.question && state.card && cardId(state.card),
    live: state && liveId(state),
    undoes: state && undoId(state),
  };
}

/** Once the danger is over, the last card stays open for the rest of its turn. @param {State} state */
function liveId(state) {
  const { view, figure } = state;
  const message = liveMessage(state);
  if (!message || dataOn(message, "card").condition !== figure.condition) return null;
  const goesOn = (view.in_danger || view.ticking) && figure.condition !== "dead";
  return goesOn || Number(latestOn(message).turn) >= presentTurn() ? message.id : null;
}

/** An undo's own card shows no event, so it goes on back through those that had no card. @param {State} state */
function undoId({ uuid, undo, card, question }) {
  if (!undo) return null;
  if (isTold(uuid, undo.revision)) return messageOf(uuid, undo.revision).id;
  const last = card && !question && messageOf(uuid, card);
  return last && latestOn(last).lines.some(({ text }) => text.key.startsWith("undone.")) && last.id;
}
