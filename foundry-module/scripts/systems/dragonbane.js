import { Adapter, numberAt } from "../sheets/adapter.js";
import { named, sixScores } from "../sheets/score-paths.js";
import { justStruck } from "../sheets/aftermath.js";

const FAILURES = "system.deathRolls.failures";

export class Dragonbane extends Adapter {
  id = "dragonbane";
  read = "3.2: modules/data/actors/characterData.js, modules/actor.js, modules/chat.js";
  actorTypes = ["character", "npc", "monster"];
  hpPath = "system.hitPoints.value";
  maxPath = "system.hitPoints.max";
  schemaClamps = true;
  hasDamageButton = true;
  scorePaths = named("system.attributes.*.value", {
    ...sixScores((key) => key),
    dex: "agl",
    wis: "wil",
  });
  leftBehind = { "system.storage": true };
  talentTypes = ["ability"];
  byHand = ["dragonbane"];
  aftermath = [{ status: "prone", overlay: false }];

  /** At 0 its method makes no update, so one is made for the blow. @type {Adapter["applyDamage"]} */
  applyDamage(actor, args, route) {
    if (this.health(actor).hp > 0 || !(args[0] > 0)) return super.applyDamage(actor, args, route);
    return super.applyDamage(actor, args, async () => {
      await actor.update({ [this.hpPath]: 0 });
      return route();
    });
  }

  /** @param {Loose} effect */
  followsBlow({ statuses, parent }) {
    return statuses.has("prone") && parent.type === "character" && this.health(parent).hp <= 0;
  }

  /** @param {import("../sheets/adapter.js").Covers} covers */
  install(covers) {
    super.install(covers);
    // The button marks a failed death roll for a blow at 0, and calls the third a death.
    Hooks.on("preUpdateActor", (/** @type {Loose} */ actor, /** @type {Loose} */ changed) => {
      const marks = Number(numberAt(changed, FAILURES)) > Number(numberAt(actor, FAILURES));
      return !(marks && justStruck(actor));
    });
  }
}
