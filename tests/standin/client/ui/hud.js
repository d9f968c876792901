/** The token HUD, with a few statuses to toggle. */

import { still } from "../canvas.js";
import { strict } from "../strict.js";
import { $, delegate, element, float, markup } from "./dom.js";

const OFFERED = ["dead", "unconscious", "prone"];

const drawStatus = ({ id, name, img }) => markup`<button type="button" class="control-icon"
  data-status-id="${id}" aria-label="${game.i18n.localize(name)}"><img src="${img}" alt=""></button>`;

export function openHUD(token) {
  if (!token.isOwner) return;
  const statuses = Object.values(CONFIG.statusEffects).filter(({ id }) => OFFERED.includes(id));
  const html = element(markup`<form id="token-hud" class="placeable-hud">
    <div class="col left"></div>
    <div class="col middle"><img src="${still(token.texture.src)}" alt="${token.name}"></div>
    <div class="col right">${statuses.map(drawStatus)}</div>
  </form>`);
  // Foundry's HUD is a form, so a button with no type submits it.
  html.addEventListener("submit", (event) => event.preventDefault());
  delegate(html, "click", "[data-status-id]", ({ dataset }) => {
    token.actor.toggleStatusEffect(dataset.statusId);
  });
  const hud = strict("TokenHUD", {
    object: token.object,
    document: token,
    actor: token.actor,
    element: html,
    render: async () => openHUD(token),
    close: async () => html.remove(),
  });
  float(html, $(`#party [data-token-id="${token.id}"]`).getBoundingClientRect());
  Hooks.callAll("renderTokenHUD", hud, html, token.toObject(), {});
}
