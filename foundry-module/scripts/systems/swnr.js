import { ACTOR, Adapter } from "../sheets/adapter.js";
import { six } from "../sheets/score-paths.js";
import { justStruck } from "../sheets/aftermath.js";
import { withHint } from "../sheets/hints.js";
import { wrap } from "../sheets/wrap.js";

/** Stars Without Number. Its damage button can't be wrapped, and is known by what it writes. */
export class Swnr extends Adapter {
  id = "swnr";
  read = "2.3.0: module/data/actors/actor-character.mjs, module/helpers/chat.mjs";
  actorTypes = ["character", "npc"];
  // The sheet can go to -20, but the damage button would lift it back to 0.
  hpPath = "system.health.value";
  maxPath = "system.health.max";
  scorePaths = { ...six("stats", "total"), level: "system.level.value" };
  lowered = "base";
  derivesModifiers = true;
  leftBehind = { "system.location": "other" };
  talentTypes = ["feature"];

  /** @param {import("../sheets/adapter.js").Covers} covers */
  install(covers) {
    super.install(covers);
    wrap(`${ACTOR}.update`, (actor, wrapped, data, options) => {
      // At 0 it writes 0 again, and nothing else. A sheet sends its whole form.
      const alone = data?.[this.hpPath] === 0 && Object.keys(data).length === 1;
      if (!alone || options?.bleedout || !covers(actor) || this.health(actor).hp !== 0)
        return wrapped(data, options);
      /** @type {Change} */
      const change = { kind: "wound", amount: 1, exact: false };
      return withHint(actor, { change }, () => wrapped(data, options));
    });
    Hooks.on(
      "preUpdateCombatant",
      (
        /** @type {Loose} */ { actor },
        /** @type {Loose} */ changed,
        /** @type {Loose} */ options,
      ) =>
        !(changed.defeated && !options.bleedout && justStruck(actor) && this.health(actor).hp <= 0),
    );
  }
}
