/** The combat tracker. */

import { strict } from "../strict.js";
import { $, delegate, markup } from "./dom.js";

export function addEncounter(tokens) {
  const combatants = tokens.map((token, index) => ({
    tokenId: token.id,
    sceneId: token.parent.id,
    actorId: token.actorId,
    hidden: token.hidden,
    initiative: tokens.length - index,
  }));
  return Combat.create({ scene: canvas.scene.id, active: true, combatants });
}

/** Like Foundry's, the tracker's mark also sets the defeated status. */
async function toggleDefeated(combatant) {
  const active = !combatant.isDefeated;
  await combatant.update({ defeated: active });
  const status = CONFIG.specialStatusEffects.DEFEATED;
  await combatant.actor?.toggleStatusEffect(status, { active, overlay: true });
}

async function act({ dataset, parentElement }) {
  if (dataset.action === "toggleDefeated") {
    return toggleDefeated(game.combat.combatants.get(parentElement.dataset.combatantId));
  }
  const encounter = game.combat ?? (await addEncounter(canvas.scene.tokens.contents));
  return encounter[dataset.action]();
}

const button = (action, label) =>
  markup`<button type="button" data-action="${action}">${label}</button>`;

function drawControls(encounter) {
  if (!game.user.isGM) return encounter?.combatant?.isOwner && button("nextTurn", "End turn");
  if (!encounter?.started) return button("startCombat", "Begin combat");
  return [
    button("previousRound", "Previous round"),
    button("nextTurn", "Next turn"),
    button("nextRound", "Next round"),
    button("endCombat", "End combat"),
  ];
}

function drawCombatant(combatant) {
  const active = combatant === combatant.parent.combatant;
  return markup`<li data-combatant-id="${combatant.id}"
    class="combatant ${active && "active"} ${combatant.isDefeated && "defeated"}">
    <img class="token-image" src="${combatant.img}" alt="">
    <div class="token-name"><strong class="name">${combatant.name}</strong></div>
    ${game.user.isGM && markup`<button type="button" data-action="toggleDefeated" aria-label="Mark defeated"><img src="icons/svg/skull.svg" alt=""></button>`}
  </li>`;
}

export const combat = strict("ui.combat", {
  element: $("#combat"),
  get viewed() {
    return game.combat;
  },
  async render() {
    const encounter = game.combat;
    const turns = encounter?.turns.filter((each) => game.user.isGM || !each.hidden) ?? [];
    const title = encounter?.started ? `Round ${encounter.round}` : "No combat";
    combat.element.innerHTML = markup`
      <header class="combat-tracker-header"><h2 class="encounter-title">${title}</h2></header>
      <ol class="combat-tracker">${turns.map(drawCombatant)}</ol>
      <nav class="combat-controls">${drawControls(encounter)}</nav>`.text;
    Hooks.callAll("renderCombatTracker", combat, combat.element, { combat: encounter }, {});
    return combat;
  },
});

delegate(combat.element, "click", "[data-action]", (target) => {
  if (target.matches(".combat-controls > *, [data-action=toggleDefeated]")) act(target);
});
