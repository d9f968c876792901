/** The Fantasy Trip, 1.2.0 and 1.3.0, as far as health and rounds go. */

import { Field, NumberField, SchemaField, StringField, TypeDataModel } from "../fields.js";
import { addTranslations } from "../i18n.js";
import { hasProperty, isNewerVersion } from "../utils.js";

const ID = "fantasy-trip";
const STUNNING_BLOW = 8;
const HEALTH_PATHS = ["damage", "fatigue", "st.max", "st.mod"].map((path) => `system.${path}`);
const CHAT = {
  dead: "{name} takes {damageTaken} and is dead.",
  down: "{name} takes {damageTaken} and collapses.",
  stunned: "{name} takes {damageTaken} and reels.",
  damaged: "{name} takes {damageTaken}.",
  unaffected: "{name} is unhurt.",
};
const VARIED = ["dead", "down", "stunned"];

/** From 1.3.0, statuses follow every change of health and not just the damage button. */
const automatic = () => !isNewerVersion("1.3.0", game.system.version);

const number = (initial) => new NumberField({ initial });
const score = () =>
  new SchemaField({ max: number(8), mod: number(0), modFor: new SchemaField({ save: number(0) }) });

class FTActorData extends TypeDataModel {
  static defineSchema() {
    const type = new StringField({ initial: "hero" });
    return { type, st: score(), dx: score(), iq: score(), damage: number(0), fatigue: number(0) };
  }

  // Worked out before effects apply, so an effect on `max` or `mod` doesn't reach `value`.
  prepareBaseData() {
    this.st.value = this.st.max + this.st.mod - this.damage - this.fatigue;
    for (const each of [this.dx, this.iq]) each.value = Math.max(each.max + each.mod, 0);
  }

  get isDown() {
    return this.damage + this.fatigue >= threshold(this);
  }

  get isDead() {
    return this.damage > threshold(this);
  }
}

function threshold({ st }) {
  return st.max + (automatic() && game.settings.get(ID, "useSTModForHealth") ? st.mod : 0);
}

class FTTalentData extends TypeDataModel {
  static defineSchema() {
    return { defenses: new Field({ initial: [] }) };
  }
}

class FTEquipmentData extends TypeDataModel {
  static defineSchema() {
    const location = new StringField({ initial: "packed" });
    return { ...FTTalentData.defineSchema(), qty: number(1), location };
  }
}

class FTCombat extends Combat {
  get isMovementRound() {
    return this.started && this.round % 2 === 1;
  }

  get isCombatRound() {
    return this.started && this.round % 2 === 0;
  }

  /** Initiative is rewritten before each round. Here the order is kept, so tests can rely on it. */
  async nextRound() {
    if (game.settings.get(ID, "useFTInitiative") && game.user.isGM) {
      const sunk = this.combatants.filter((combatant) => combatant.isDefeated);
      const updates = sunk.map(({ id }) => ({ _id: id, initiative: 0 }));
      await this.updateEmbeddedDocuments("Combatant", updates);
    }
    return super.nextRound();
  }
}

class FTActor13 extends Actor {
  async updateHealthStatus() {
    const overlay = game.settings.get(ID, "statusOverlays");
    const { isDead, isDown } = this.system;
    if (isDead) return this.toggleStatusEffect("dead", { active: true, overlay });
    if (!isDown) {
      const own = this.effects.filter((effect) => effect.getFlag(ID, "fromHealth"));
      return Promise.all(own.map((effect) => effect.delete()));
    }
    if (this.statuses.has("unconscious")) return;
    const effect = {
      name: "Unconscious",
      img: "icons/svg/unconscious.svg",
      statuses: ["unconscious"],
      showIcon: 2,
      flags: { core: { overlay }, [ID]: { fromHealth: true } },
    };
    return this.createEmbeddedDocuments("ActiveEffect", [effect]);
  }
}

function onUpdateActor(actor, changed, _options, userId) {
  const touchesHealth = HEALTH_PATHS.some((path) => hasProperty(changed, path));
  if (userId === game.user.id && touchesHealth) actor.updateHealthStatus();
}

function showPhase(_app, html, { combat }) {
  if (!combat?.started || !game.settings.get(ID, "useFTInitiative")) return;
  html.querySelector(".encounter-title").append(combat.isMovementRound ? " · Move" : " · Fight");
}

function say(actor, outcome, damageTaken) {
  const variant = VARIED.includes(outcome) ? `.${Math.floor(Math.random() * 6)}` : "";
  const values = { name: actor.token?.name ?? actor.name, damageTaken };
  const flavor = game.i18n.format(`FT.system.combat.chat.${outcome}${variant}`, values);
  const owners = Object.keys(actor.ownership).filter((id) => id !== "default");
  const whisper = ["stunned", "damaged"].includes(outcome) ? owners : [];
  return ChatMessage.create({ flavor, whisper });
}

function outcomeOf(actor, taken) {
  if (actor?.system.isDead) return ["dead", "dead"];
  if (actor?.system.isDown) return ["down", "unconscious"];
  return taken >= STUNNING_BLOW ? ["stunned", "stun"] : ["damaged"];
}

/** Only subtracting armour turns the button's text into a number: unarmoured, 3 + "5" is "35". */
async function applyDamage(actor, text) {
  const defenses = actor.items.contents.flatMap((item) => item.system.defenses ?? []);
  const stopped = defenses.reduce((sum, { hitsStopped }) => sum + hitsStopped, 0);
  const taken = defenses.length ? Math.max(text - stopped, 0) : text;
  if (taken === 0) return void (await say(actor, "unaffected", taken));
  const updated = await actor.update({ "system.damage": actor.system.damage + taken });
  const [outcome, status] = outcomeOf(updated, taken);
  const sets = status && (status === "stun" || !automatic());
  const toggled = sets && actor.toggleStatusEffect(status, { active: true, overlay: true });
  await Promise.all([toggled, say(actor, outcome, taken)]);
}

function init() {
  Object.assign(CONFIG.Actor.dataModels, { character: FTActorData, npc: FTActorData });
  Object.assign(CONFIG.Item.dataModels, { talent: FTTalentData, equipment: FTEquipmentData });
  Object.assign(CONFIG.time, { roundTime: 1, turnTime: 1 });
  CONFIG.Combat.documentClass = FTCombat;
  Hooks.on("renderCombatTracker", showPhase);
  for (const [outcome, line] of Object.entries(CHAT)) {
    const lines = VARIED.includes(outcome) ? { ...Array(6).fill(line) } : line;
    addTranslations({ [`FT.system.combat.chat.${outcome}`]: lines });
  }
  const toggle = (key, name, value) =>
    game.settings.register(ID, key, {
      name,
      scope: "world",
      config: true,
      type: Boolean,
      default: value,
    });
  toggle("useFTInitiative", "Two rounds to a turn", true);
  if (!automatic()) return;
  toggle("useSTModForHealth", "Count the ST modifier as health", false);
  toggle("statusOverlays", "Show statuses as overlays", true);
  CONFIG.Actor.documentClass = FTActor13;
  Hooks.on("updateActor", onUpdateActor);
}

export default {
  title: "The Fantasy Trip",
  primaryTokenAttribute: "st",
  sheet: [
    { label: "Damage", path: "system.damage" },
    { label: "Fatigue", path: "system.fatigue" },
  ],
  init,
  applyDamage,
};
