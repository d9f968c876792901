import { Adapter } from "../sheets/adapter.js";
import { six } from "../sheets/score-paths.js";

/** Basic Fantasy RPG. */
export class BasicFantasy extends Adapter {
  id = "basicfantasyrpg";
  read = "r15: template.json, module/documents/actor.mjs";
  actorTypes = ["character", "monster"];
  hpPath = "system.hitPoints.value";
  maxPath = "system.hitPoints.max";
  floor = null;
  scorePaths = { ...six("abilities", "value", "bonus"), level: "system.level.value" };
  derivesModifiers = true;
  quantityPath = "system.quantity.value";
  talentTypes = ["feature"];
}
