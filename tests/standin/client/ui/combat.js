/** The combat tracker. */

import { iconsOf, still } from "../canvas.js";
import { ApplicationV2 } from "./application.js";
import { delegate, markup } from "./dom.js";
import { sidebar, sidebarTab } from "./sidebar.js";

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

async function act(target) {
  const { dataset } = target;
  if (dataset.action === "toggleDefeated") {
    return toggleDefeated(
      game.combat.combatants.get(target.closest(".combatant").dataset.combatantId),
    );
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

const drawEffect = ({ img, name }) => markup`<img class="token-effect" src="${img}" alt="${name}">`;

const SKULL = markup`<button type="button" class="combatant-control" data-action="toggleDefeated"
  aria-label="Mark defeated"><img src="icons/svg/skull.svg" alt=""></button>`;

function drawCombatant(combatant) {
  const active = combatant === combatant.parent.combatant;
  const dead = CONFIG.specialStatusEffects.DEFEATED;
  const effects = iconsOf(combatant.actor).filter(({ statuses }) => !statuses.has(dead));
  return markup`<li data-combatant-id="${combatant.id}"
    class="combatant ${active && "active"} ${combatant.isDefeated && "defeated"}">
    <img class="token-image" src="${still(combatant.img)}" alt="">
    <div class="token-name"><strong class="name">${combatant.name}</strong>
      <div class="combatant-controls">${game.user.isGM && SKULL}
        <div class="token-effects">${effects.map(drawEffect)}</div></div></div>
    <div class="token-initiative"><span>${combatant.initiative}</span></div>
  </li>`;
}

/** Each render replaces every row, with whatever a module had put there. */
function drawTracker() {
  const encounter = game.combat;
  const turns = encounter?.turns.filter((each) => game.user.isGM || !each.hidden) ?? [];
  const title = encounter?.started ? `Round ${encounter.round}` : "No combat";
  return markup`
    <header class="combat-tracker-header"><h2 class="encounter-title">${title}</h2></header>
    <ol class="combat-tracker">${turns.map(drawCombatant)}</ol>
    <nav class="combat-controls">${drawControls(encounter)}</nav>`.text;
}

const listenTo = (root) =>
  delegate(root, "click", ".combat-controls > *, [data-action=toggleDefeated]", act);

/** The pop-out is a second application, with rows and a render hook of its own. */
class CombatTracker extends ApplicationV2 {
  static DEFAULT_OPTIONS = {
    id: "combat-popout",
    window: { title: "Combat" },
    position: { width: 300 },
  };

  isPopout = true;

  get viewed() {
    return game.combat;
  }

  async _renderHTML() {
    return drawTracker();
  }

  _replaceHTML(html, content) {
    content.innerHTML = html;
  }

  async _onFirstRender() {
    listenTo(this.element);
  }

  _onClose() {
    delete sidebar.popouts.combat;
  }
}

export const combat = sidebarTab("combat", {
  get viewed() {
    return game.combat;
  },
  async render(options = {}) {
    if ("combat" in options) game.combats._chosen = options.combat?.id;
    combat.element.innerHTML = drawTracker();
    Hooks.callAll("renderCombatTracker", combat, combat.element, { combat: game.combat }, {});
    await combat.popout?.render();
    return combat;
  },
  renderPopout: () => (sidebar.popouts.combat ??= new CombatTracker()).render({ force: true }),
});

listenTo(combat.element);
