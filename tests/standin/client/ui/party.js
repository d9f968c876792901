/** The scene's tokens as a list. It stands in for the canvas, the sheets and the actor directory. */

import { drawToken, screen } from "../canvas.js";
import { strict } from "../strict.js";
import { getProperty } from "../utils.js";
import { bindContextMenu, menuEntry } from "./context-menu.js";
import { $, delegate, element, markup } from "./dom.js";
import { openHUD } from "./hud.js";

const list = $("#party");
const rows = new Map();
let system;

export function editBar(actor, text) {
  const value = Number(text.replace(/^=/, ""));
  if (!text || Number.isNaN(value)) return undefined;
  return actor.modifyTokenAttribute(system.primaryTokenAttribute, value, /^[+-]/.test(text), true);
}

function drawHealth(actor) {
  const { value, max } = getProperty(actor.system, system.primaryTokenAttribute) ?? {};
  const share = Math.clamp(value / max || 0, 0, 1);
  return markup`<div class="health" style="--share: ${share}"><span>${value} / ${max}</span></div>`;
}

function drawInputs(actor) {
  const field = ({ label, path }) => markup`<label>${label}
    <input type="number" name="${path}" value="${getProperty(actor, path)}"></label>`;
  const damage = markup`<form class="damage">
    <input type="number" name="amount" min="0" aria-label="Damage rolled" required>
    <button>Apply damage</button></form>`;
  return markup`<div class="sheet">${system.sheet.map(field)}
    <label>Token bar <input type="text" name="bar" placeholder="-3"></label>
    ${system.hasWindow && markup`<button type="button" class="open-sheet">Sheet</button>`}
    ${game.user.isGM && system.applyDamage && damage}</div>`;
}

function drawRow(token) {
  const { actor, isOwner } = token;
  return markup`<li data-entry-id="${actor.id}" data-token-id="${token.id}" data-name="${token.name}"
    class="figure directory-item ${token.hidden && "unseen"}">
    ${drawToken(token)}
    <div class="summary">
      <h3>${token.name}</h3>
      ${isOwner && markup`<button type="button" class="hud">HUD</button>`}
      ${isOwner && drawHealth(actor)}
    </div>
    ${isOwner && drawInputs(actor)}
  </li>`;
}

const seen = (token) => token.actor && (game.user.isGM || !token.hidden);

/** Only rows that changed are replaced, so typing in another row isn't lost. */
function renderRow(token) {
  const html = drawRow(token);
  if (rows.get(token.id)?.text !== html.text) {
    const [old, row] = [rows.get(token.id)?.row, element(html)];
    if (old) old.replaceWith(row);
    else list.append(row);
    rows.set(token.id, { text: html.text, row });
  }
  rows.get(token.id).row.classList.toggle("controlled", token.object.controlled);
}

function removeRow(id) {
  rows.get(id)?.row.remove();
  rows.delete(id);
}

export function renderParty(touched = () => true) {
  for (const token of canvas.scene?.tokens.filter(touched) ?? []) {
    if (seen(token)) renderRow(token);
    else removeRow(token.id);
  }
  for (const id of rows.keys()) if (!canvas.scene.tokens.has(id)) removeRow(id);
  screen.dispatchEvent(new CustomEvent("draw"));
}

const tokenOf = (target) => canvas.scene.tokens.get(target.closest(".figure").dataset.tokenId);

function edit(input) {
  const { actor } = tokenOf(input);
  const { name, value } = input;
  if (name !== "bar") return actor.update({ [name]: Number(value) });
  input.value = "";
  return editBar(actor, value.trim());
}

export function startParty(chosen) {
  system = chosen;
  Hooks.on("controlToken", () => renderParty());
  Hooks.on("canvasReady", () => renderParty());
  screen.addEventListener("draw", ({ detail: token }) => {
    if (token && canvas.scene.tokens.get(token.id) === token && seen(token)) renderRow(token);
  });
  delegate(list, "change", ".sheet label input", edit);
  delegate(list, "click", ".hud", (button) => openHUD(tokenOf(button)));
  delegate(list, "click", ".open-sheet", (button) => tokenOf(button).actor.sheet.render(true));
  delegate(list, "click", ".token, h3", (target, { shiftKey }) => {
    tokenOf(target).object.control({ releaseOthers: !shiftKey });
  });
  delegate(list, "submit", ".damage", (form, event) => {
    event.preventDefault();
    system.applyDamage(tokenOf(form).actor, form.elements.amount.value);
    form.reset();
  });
  delegate(list, "contextmenu", ".token", (target, event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    openHUD(tokenOf(target));
  });
  const toggleHidden = (li) => tokenOf(li).update({ hidden: !tokenOf(li).hidden });
  bindContextMenu(
    strict("ActorDirectory", { element: list }),
    ".figure",
    "getActorContextOptions",
    [menuEntry("Hide or reveal", () => game.user.isGM, toggleHidden)],
  );
}
