// Draws our cards for this viewer, and keeps their buttons up to date.
import { figureAt } from "../actors/lookup.js";
import { stateOf } from "../actors/state.js";
import { t } from "../core/i18n.js";
import { cardId } from "../core/ids.js";
import { drawn, loadTemplates, templatesLoaded } from "../core/templates.js";
import { sendAndTell } from "../engine/clicks.js";
import { hasAdapter } from "../systems/current.js";
import { controlsHtml } from "./controls.js";
import { cardHtml, dataOn } from "./data.js";
import { catchUpOn } from "./post.js";
import { listenForPresses } from "./presses.js";

/** @typedef {{ place: WeakRef<HTMLElement>, data: import("./data.js").CardData, html: string | null }} Shown */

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
  const card = { place: new WeakRef(place), data, html: null };
  listenForPresses(place);
  shown.add(card);
  if (hasAdapter()) redraw([card]);
}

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
    // An event that had no card, such as fatigue, is undone from the live one.
    const last = state?.undo?.revision ?? "";
    const undoable =
      last === revision || (live && !live.question && !game.messages.has(cardId(last)));
    const undo = undoable ? state?.undo : null;
    replaceHtml(place, card, controlsHtml(actor, { live, undo, stale: live ? [] : offered }));
  }
}

/** Only when it differs, so that focus and half-typed dice survive. @param {HTMLElement} place @param {Shown} card @param {string} html */
function replaceHtml(place, card, html) {
  if (card.html === html) return;
  const wasOpen = Boolean(place.querySelector("details[open]"));
  place.innerHTML = card.html = html;
  if (wasOpen) place.querySelector("details")?.setAttribute("open", "");
}

/** @param {HTMLElement} content @param {import("../leader/catch-up.js").Backlog} backlog */
function drawCatchUp(content, { turn, figures }) {
  const rows = figures.map(({ uuid, name, blows, turns, deadly }) => ({
    uuid,
    name,
    deadly,
    facts: [
      blows.length &&
        t("catchUp.blows", {
          count: blows.length,
          amounts: blows.slice(0, 12).join(", ") + (blows.length > 12 ? "…" : ""),
        }),
      turns && t("catchUp.turns", { count: turns }),
    ].filter(Boolean),
  }));
  content.innerHTML = drawn("catch-up", { rows, several: rows.length > 1 });
  listenForPresses(/** @type {HTMLElement} */ (content.firstElementChild), ({ dataset }) => {
    const chosen = figures.filter(({ uuid }) => !dataset.figure || uuid === dataset.figure);
    const choice = dataset.press === "waive" ? "waive" : "resolve";
    return sendAndTell({
      kind: "verdict",
      choice,
      turn,
      figures: chosen.map(({ uuid, entries }) => ({ uuid, entries })),
    });
  });
}
