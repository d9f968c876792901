// "Remove Bleedout's data": leaves actors as they would be had it never run, health aside.
import { everyFigure } from "../actors/coverage.js";
import { t } from "../core/i18n.js";
import { MODULE, ours } from "../core/module.js";
import { causeOf, notify } from "../core/notices.js";
import { pause } from "../core/pause.js";
import { DEFAULTS, write } from "../core/settings.js";
import { removal } from "../core/versions.js";
import { connection } from "../engine/connection.js";
import { confirmed } from "../forms/dialog.js";
import { isOurs } from "../leader/effects.js";

export async function removeData() {
  if (!(await confirmed(t("removal.title"), t("removal.warning")))) return;
  try {
    // Off comes first, or a leader would write it all back.
    await write("rules", { ...DEFAULTS.rules, chosen: true });
    do await pause(200);
    while (connection.leader && !connection.leader.idle);
    const actors = /** @type {Loose[]} */ (game.actors.contents);
    for (const actor of actors) await clean(actor);
    const tokens = /** @type {Loose[]} */ (game.scenes.contents).flatMap(
      (scene) => scene.tokens.contents,
    );
    const marked = tokens.filter(
      (token) => !token.actorLink && JSON.stringify(token._source.delta).includes(MODULE),
    );
    for (const actor of [...marked.map((token) => token.actor), ...everyFigure()])
      if (actor) await clean(actor);
    for (const combat of game.combats)
      for (const combatant of combat.combatants) await unflag(combatant);
    await write("sheet", DEFAULTS.sheet);
    notify("info", t("removal.done"));
  } catch (error) {
    notify("error", t("removal.failed", { cause: causeOf(error) }), true);
  }
}

/** @param {Loose} actor */
async function clean(actor) {
  const effects = actor.effects.filter(isOurs).map((/** @type {Loose} */ { id }) => id);
  if (effects.length) await actor.deleteEmbeddedDocuments("ActiveEffect", effects, ours());
  for (const document of [...actor.items, actor]) await unflag(document);
}

/** @param {Loose} document */
async function unflag(document) {
  if (document.flags[MODULE]) await document.update(removal("flags", MODULE), ours());
}
