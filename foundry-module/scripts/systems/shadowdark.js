import { ACTOR, Adapter, dealt } from "../sheets/adapter.js";
import { six } from "../sheets/score-paths.js";
import { isMaximum } from "../sheets/blows.js";
import { leaveHint } from "../sheets/hints.js";
import { weaponOn, weaponUsed } from "../sheets/weapons.js";
import { wrap, wrapIfPresent } from "../sheets/wrap.js";

const APPLY_CARD = "CONFIG.ChatMessage.documentClass.prototype._onApplyDamage";

/** Shadowdark RPG. */
export class Shadowdark extends Adapter {
  static outranksPaths = true;
  id = "shadowdark";
  read = "4.0.4: models/_ActorBaseSD.mjs, models/PlayerSD.mjs, documents/ActorSD.mjs";
  actorTypes = ["Player", "NPC"];
  hpPath = "system.attributes.hp.value";
  maxPath = "system.attributes.hp.max";
  schemaClamps = true;
  scorePaths = { ...six("abilities"), level: "system.level.value" };
  derivesModifiers = true;
  leftBehind = { "system.stashed": true };
  talentTypes = ["Talent", "Class Ability", "NPC Feature"];
  needs = [`${ACTOR}.applyDamage`, `${ACTOR}._setDefeated`];

  /** @param {import("../sheets/adapter.js").Covers} covers */
  install(covers) {
    super.install(covers);
    const readCard = watchCards();
    wrap(`${ACTOR}.applyDamage`, (actor, wrapped, ...args) => {
      const [amount, multiplier] = args;
      const change = dealt(amount, multiplier);
      // It doesn't await its update, so the hint must outlast the call.
      if (covers(actor)) leaveHint(actor, { change: { ...change, ...readCard(amount) } });
      return wrapped(...args);
    });
    wrap(`${ACTOR}._setDefeated`, async (actor, wrapped, ...args) =>
      covers(actor) ? undefined : wrapped(...args),
    );
  }
}

/**
 * A card passes on only its total. Several can be under way, while one waits to be confirmed.
 * @returns {(amount: number) => Partial<Change>}
 */
function watchCards() {
  /** @type {Loose[]} */
  const applying = [];
  wrapIfPresent(APPLY_CARD, async (message, wrapped, ...args) => {
    applying.unshift(message);
    try {
      return await wrapped(...args);
    } finally {
      applying.splice(applying.indexOf(message), 1);
    }
  });
  return (amount) => {
    const card = applying.find((each) => each.getRoll("damage")?.total === Math.abs(amount));
    if (!card) return {};
    // Only a spell's card can heal.
    if (amount < 0) return { magical: true };
    const roll = card.getRoll("damage");
    const critical = Boolean(roll.options.criticalHit);
    return { critical, maximum: isMaximum([roll]), ...weaponOf(card) };
  };
}

/** @param {Loose} card */
function weaponOf(card) {
  const uuid = card.flags.shadowdark?.rollConfig?.itemUuid;
  if (!uuid) return weaponOn(card);
  // A scroll's spell may be in a compendium, where nothing can be remembered.
  return /^(Actor|Scene)\./.test(uuid) ? weaponUsed(fromUuidSync(uuid)) : {};
}
