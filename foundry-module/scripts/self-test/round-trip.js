// The scratch token's way through the daemon, under whichever rules the world has.
import { choose } from "../actors/coverage.js";
import { inbox, stateOf } from "../actors/state.js";
import { hasStatus } from "../actors/statuses.js";
import { t } from "../core/i18n.js";
import { cardId } from "../core/ids.js";
import { keptSecret, rulesetId } from "../core/ruleset.js";
import { send } from "../link/clicks.js";
import { connection } from "../link/connection.js";
import { adapter } from "../sheets/current.js";
import { expect, NotChecked, skipIfIdle, until } from "./expect.js";

/** @param {Loose} token @returns {Promise<Loose>} */
async function covered(token) {
  if (!connection.connected || !rulesetId()) throw new NotChecked(t("selfTest.noRules"));
  skipIfIdle();
  await choose(token.actor, { covered: true });
  return token.actor;
}

/** @param {Figure} actor @param {(hp: number) => Promise<unknown>} strike */
async function loseOnePoint(actor, strike) {
  const { hp } = adapter().health(actor);
  await strike(hp);
  await until(() => stateOf(actor)?.figure.hp === hp - 1 && !inbox(actor).entries.length);
  expect([stateOf(actor)?.undo?.kind, adapter().health(actor).hp], ["wound", hp - 1]);
}

/** @type {import("./foundry-checks.js").Checks} */
export const ROUND_TRIP = {
  async blow({ tokens: [token] }) {
    const actor = await covered(token);
    await loseOnePoint(actor, (hp) => actor.update(adapter().healthUpdate(actor, hp - 1)));
  },

  async bar({ tokens: [token] }) {
    const { bar } = adapter();
    if (!bar) throw new NotChecked(t("selfTest.noBar"));
    const actor = await covered(token);
    await loseOnePoint(actor, () => actor.modifyTokenAttribute(bar, -1, true, true));
  },

  async override({ tokens: [token], combat }) {
    const actor = await covered(token);
    const { uuid } = actor;
    const marks = () => [hasStatus(actor, "dead"), combat.combatants.contents[0].defeated];
    expect(
      await send({ kind: "override", uuid, action: "kill", revision: stateOf(actor)?.revision }),
      { ok: true },
    );
    const revision = String(stateOf(actor)?.revision);
    await until(() => game.messages.has(cardId(revision)));
    expect(marks(), [!keptSecret(), !keptSecret()]);
    expect(await send({ kind: "undo", uuid, revision }), { ok: true });
    expect([stateOf(actor)?.figure.condition, ...marks()], ["up", false, false]);
  },
};
