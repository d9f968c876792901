import { ACTOR, Adapter, keepInFight, movedBy, numberAt } from "../sheets/adapter.js";
import { six } from "../sheets/score-paths.js";
import { withHint } from "../sheets/hints.js";
import { wrapIfPresent } from "../sheets/wrap.js";

const isEarly = () => Number.parseInt(game.system.version, 10) < 2;

/** @param {Loose} item */
const isHealSkill = ({ type, name, system }) =>
  type === "skill" && (system.slug || name.trim().toLowerCase()) === "heal";

/** Version 2 sets a flag by an effect, whose value may be text. Version 1 has only the focus. @param {Figure} actor */
const diesHard = ({ system, items }) =>
  ["true", "1"].includes(String(system.combat?.autoStabilize).trim().toLowerCase()) ||
  items.some(
    (/** @type {Loose} */ { type, name }) => type === "focus" && /^die hard\b/i.test(name),
  );

/** Worlds Without Number. */
export class Wwn extends Adapter {
  id = "wwn";
  read =
    "2.0.0-alpha2: module/data/actor/pc.mjs, module/documents/actor.mjs; 1.6.1: module/actor/entity.js";
  actorTypes = ["character", "pc", "monster", "npc"];
  hpPath = "system.hp.value";
  maxPath = "system.hp.max";
  hasDamageButton = true;
  scorePaths = { ...six(isEarly() ? "scores" : "abilities"), level: "system.details.level" };
  derivesModifiers = true;
  usesPath = "system.charges";
  talentTypes = ["focus", "art", "power", "ability"];

  /** @param {Figure} actor */
  scores(actor) {
    const heal = numberAt(actor.items.find(isHealSkill) ?? {}, "system.ownedLevel");
    return {
      ...super.scores(actor),
      ...(heal !== undefined && { heal }),
      die_hard: Number(diesHard(actor)),
    };
  }

  /**
   * Version 2 takes off soak, and then offers the blow to other modules, which may change it.
   * @param {Figure} actor @param {Loose[]} args @param {() => unknown} route
   */
  async applyDamage(actor, args, route) {
    /** @type {{ amount: number } | undefined} */
    let offered;
    const hooks = /** @type {Loose} */ (Hooks);
    const id = hooks.on(
      "wwn.preApplyDamage",
      (/** @type {Figure} */ who, /** @type {Loose} */ blow) => {
        if (who === actor) offered ??= blow;
      },
    );
    const asked = this.changeAskedFor(args);
    const hint = {
      get change() {
        return offered ? movedBy(-offered.amount) : asked;
      },
    };
    try {
      return await withHint(actor, hint, route);
    } finally {
      hooks.off("wwn.preApplyDamage", id);
    }
  }

  /** @param {import("../sheets/adapter.js").Covers} covers */
  install(covers) {
    super.install(covers);
    keepInFight(covers);
    // Version 1's own injuries, where a world has switched them on.
    if (isEarly())
      wrapIfPresent(`${ACTOR}.applyWounds`, async (actor, wrapped, ...args) =>
        covers(actor) ? undefined : wrapped(...args),
      );
  }
}
