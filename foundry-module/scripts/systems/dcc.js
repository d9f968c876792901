import { Adapter } from "../sheets/adapter.js";
import { named } from "../sheets/score-paths.js";

const NAMES = { str: "str", dex: "agl", con: "sta", int: "int", cha: "per" };
// The one listener that runs both its death clock and its marking of NPCs as dead.
const DEATH_LISTENER = "onUpdateActorComposed";
const DEATH_SETTINGS = ["enableDeathClock", "autoApplyDeadStatus"];

/** Dungeon Crawl Classics. */
export class Dcc extends Adapter {
  id = "dcc";
  read = "0.70.46: module/data/actor/base-actor.mjs, module/actor.js, module/death-clock.mjs";
  actorTypes = ["Player", "NPC"];
  hpPath = "system.attributes.hp.value";
  maxPath = "system.attributes.hp.max";
  floor = null;
  hasDamageButton = true;
  scorePaths = {
    ...named("system.abilities.*.value", { ...NAMES, luck: "lck" }),
    ...named("system.abilities.*.mod", NAMES, "_mod"),
    level: "system.details.level.value",
  };
  derivesModifiers = true;
  talentTypes = ["skill"];

  #heldBack = false;

  /** @param {import("../sheets/adapter.js").Covers} covers */
  install(covers) {
    super.install(covers);
    // Its death clock would count down, and then kill, any figure with a status called dying.
    this.statusIds.dying = "unconscious";
    const hooks = /** @type {Loose} */ (Hooks);
    const found = Hooks.events.updateActor?.find(({ fn }) => fn.name === DEATH_LISTENER);
    if (!found) return;
    const { id, fn } = /** @type {Loose} */ (found);
    hooks.off("updateActor", id);
    hooks.on("updateActor", (/** @type {Figure} */ actor, /** @type {Loose[]} */ ...rest) => {
      if (!covers(actor)) fn(actor, ...rest);
    });
    this.#heldBack = true;
  }

  advice() {
    const settings = /** @type {Loose} */ (game.settings);
    const isOn = (/** @type {string} */ key) =>
      settings.settings.has(`dcc.${key}`) && settings.get("dcc", key);
    return !this.#heldBack && DEATH_SETTINGS.some(isOn) ? ["dcc"] : [];
  }
}
