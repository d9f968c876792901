import { Adapter, asNumber, numberAt } from "../sheets/adapter.js";
import { named } from "../sheets/score-paths.js";
import { escaped, t } from "../core/i18n.js";
import { withHint } from "../sheets/hints.js";

/** @import { Covers } from "../sheets/adapter.js" */

const HP = "system.hp.value";

/** A full pack or a panic makes the sheet show 0 HP, and what is stored comes back after. @param {Figure} actor */
const isMasked = ({ type, system }) =>
  type === "character" && Boolean(system.encumbered || (system.usePanic && system.panicked));

export class Cairn extends Adapter {
  id = "cairn";
  read = "0.23: template.json, module/damage.js, module/actor/actor.js";
  actorTypes = ["character", "npc"];
  hpPath = "system.hp.value";
  maxPath = "system.hp.max";
  scorePaths = named("system.abilities.*.value", { str: "STR", dex: "DEX", wis: "WIL" });
  tracks = {
    str: { kind: "field", at: "system.abilities.STR.value", max: "system.abilities.STR.max" },
  };
  usesPath = "system.uses";

  // A blow uses up the HP that is masked, and undo gives it back.
  restorable = [HP];

  /** @param {Figure} actor @returns {Health} */
  health(actor) {
    return { ...super.health(actor), ...(isMasked(actor) && { hp: 0, ceiling: 0 }) };
  }

  /** @param {Figure} actor @param {number} hp */
  healthUpdate(actor, hp) {
    return isMasked(actor) ? {} : super.healthUpdate(actor, hp);
  }

  /** @param {Figure} actor @param {number} amount */
  absorb(actor, amount) {
    return { amount, update: amount && isMasked(actor) ? { [HP]: 0 } : {} };
  }

  /** @param {Figure} actor */
  talents(actor) {
    const { features } = actor.system;
    return Array.isArray(features) ? features.map((each) => String(each?.name)) : [];
  }

  /** @param {Covers} covers */
  install(covers) {
    super.install(covers);
    Hooks.on("renderChatMessageHTML", (_message, html) => {
      html.addEventListener("click", (event) => applyCard(event, html, covers), { capture: true });
    });
  }
}

/**
 * The button's own handler can't be wrapped. It takes STR, draws a scar and calls for a save, so it
 * is left only the targets that aren't covered.
 * @param {Loose} event @param {HTMLElement} card @param {Covers} covers
 */
async function applyCard(event, card, covers) {
  const button = event.target.closest(".apply-dmg");
  const rolled = asNumber(card.querySelector(".dice-total")?.textContent);
  // With Shift, it only aims at its targets.
  if (!button?.onclick || event.shiftKey || rolled === undefined) return;
  const tokens = /** @type {Loose} */ (canvas).scene.tokens;
  const ids = String(button.dataset.targets).split(";");
  const covered = ids.filter((id) => covers(tokens.get(id)?.actor));
  if (!covered.length) return;
  event.stopPropagation();
  // The second half of a double click.
  if (event.detail > 1) return;
  const others = ids.filter((id) => !covered.includes(id));
  if (others.length) {
    const theirs = Object.assign(button.cloneNode(), { onclick: button.onclick });
    theirs.dataset.targets = others.join(";");
    theirs.click();
  }
  for (const id of covered) await strike(tokens.get(id), rolled);
}

/** @param {Loose} token @param {number} rolled */
async function strike(token, rolled) {
  const { actor } = token;
  const armour = numberAt(actor, "system.armor") ?? 0;
  const amount = Math.max(0, rolled - armour);
  const content = escaped(
    t(`systems.${armour ? "armoured" : "damage"}`, { amount, rolled, armour }),
  );
  await ChatMessage.create({ content, speaker: ChatMessage.getSpeaker({ token }) });
  if (!amount) return;
  const left = Math.max(0, Number(numberAt(actor, HP)) - amount);
  await withHint(actor, { change: { kind: "wound", amount } }, () => actor.update({ [HP]: left }));
}
