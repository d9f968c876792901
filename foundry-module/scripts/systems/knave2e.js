import { Adapter, numberAt } from "../sheets/adapter.js";
import { named } from "../sheets/score-paths.js";
import { ours } from "../core/module.js";

const WOUNDS = "system.wounds.value";

/** Knave 2e, whose token bar takes a character's damage past 0 off its wounds. */
export class Knave2e extends Adapter {
  id = "knave2e";
  read = "0.4.0: module/data/character.mjs, module/documents/actor.mjs";
  actorTypes = ["character", "recruit", "monster"];
  hpPath = "system.hitPoints.value";
  maxPath = "system.hitPoints.max";
  schemaClamps = true;
  scorePaths = {
    ...named(
      "system.abilities.*.value",
      {
        str: "strength",
        dex: "dexterity",
        con: "constitution",
        int: "intelligence",
        wis: "wisdom",
        cha: "charisma",
      },
      "_mod",
    ),
    level: "system.level",
  };
  restorable = [WOUNDS];

  /** The blow keeps what it met, so that its wounds can be worked out again. @type {Adapter["barChange"]} */
  barChange(actor, value, isDelta) {
    const change = super.barChange(actor, value, isDelta);
    const wounds = numberAt(actor._source, WOUNDS);
    if (!isDelta || change.kind !== "wound" || wounds === undefined) return change;
    return { ...change, restore: { [WOUNDS]: wounds, [this.hpPath]: this.health(actor).hp } };
  }

  /** @type {Adapter["takeBack"]} */
  async takeBack(actor, blow, instead) {
    await super.takeBack(actor, blow, instead);
    const { [WOUNDS]: wounds, [this.hpPath]: hp = Infinity } = instead?.restore ?? {};
    if (!instead || wounds === undefined) return;
    const excess = Math.max(0, instead.amount - Math.max(0, hp));
    await actor.update({ [WOUNDS]: Math.max(0, wounds - excess) }, ours());
  }
}
