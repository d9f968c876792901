// A rescuer goes prone. It is an ordinary status, which the player takes off on standing up.
import { figureAt } from "../actors/lookup.js";
import { hasStatus, registered, statusId } from "../actors/statuses.js";
import { cardId, fixedId } from "../core/ids.js";

export class Prone {
  /** How each figure was before an old leader's late write. @type {Map<string, boolean>} */
  #was = new Map();

  /** @param {Wire.HelperChange} change @param {string} revision */
  async set({ uuid, prone }, revision) {
    if (prone === null) return;
    this.#was.delete(uuid);
    await write(figureAt(uuid), prone, revision);
  }

  /**
   * An effect was made or deleted. The card comes last, so a write that follows it is late.
   * @param {Figure} actor @param {Loose} options @param {boolean} made
   */
  notice(actor, options, made) {
    const revision = options.bleedout?.prone;
    if (typeof revision === "string" && game.messages.has(cardId(revision)))
      this.#was.set(actor.uuid, !made);
  }

  async repair() {
    for (const [uuid, prone] of this.#was) {
      await write(figureAt(uuid), prone, null);
      this.#was.delete(uuid);
    }
  }
}

/** @param {Loose} actor @param {boolean} prone @param {string | null} revision */
async function write(actor, prone, revision) {
  const status = statusId("prone");
  if (!actor || !status) return;
  const options = { bleedout: { commit: true, prone: revision } };
  // A fixed id, so that two leaders can't each add one.
  const { _id = fixedId("prone"), name, img } = registered(status);
  if (!prone) return void (await actor.effects.get(_id)?.delete(options));
  if (hasStatus(actor, "prone") || actor.effects.has(_id)) return;
  const showIcon = game.release.generation >= 14 && {
    showIcon: /** @type {Loose} */ (CONST).ACTIVE_EFFECT_SHOW_ICON.ALWAYS,
  };
  const data = { _id, name: game.i18n.localize(name), img, statuses: [status], ...showIcon };
  await actor.createEmbeddedDocuments("ActiveEffect", [data], { keepId: true, ...options });
}
