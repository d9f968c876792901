// D&D 5e's adapter leans on hooks and on worked-out numbers, which only using them can prove.
import { ours } from "../core/module.js";
import { numberAt } from "../sheets/adapter.js";
import { bonusPaths } from "../systems/dnd5e/bonuses.js";
import { EXHAUSTION } from "../systems/dnd5e/exhaustion.js";
import { rollScores } from "../systems/dnd5e/rolls.js";
import { expect, expectNoneGone, heard, until } from "./expect.js";

/** @param {string[]} hooks @param {Loose} actor @param {() => Promise<unknown>} action */
async function expectHooks([hook, ...rest], actor, action) {
  if (!hook) return void (await action());
  const calls = await heard(hook, actor, () => expectHooks(rest, actor, action));
  expectNoneGone(calls.length ? [] : [hook]);
}

/** @type {import("./foundry-checks.js").Checks} */
export const DND5E_CHECKS = {
  // A sheet drops what is written to a field that it no longer has.
  async saveBonuses({ actor }) {
    const gone = [];
    for (const path of bonusPaths()) {
      await actor.update({ [path]: "1" }, ours());
      const before = rollScores(actor).save_bonus;
      await actor.update({ [path]: "3" }, ours());
      if (rollScores(actor).save_bonus !== before + 2) gone.push(path);
    }
    const fields = [
      "attributes.death.roll.mode",
      "abilities.con.saveProf.flat",
      "abilities.con.save.roll.mode",
      "skills.med.prof.flat",
    ];
    const paths = fields.map((field) => `system.${field}`);
    expectNoneGone([...gone, ...paths.filter((path) => numberAt(actor, path) === undefined)]);
  },

  async exhaustion({ actor }) {
    const exhaust = async (/** @type {number} */ level) => {
      await actor.update({ [EXHAUSTION]: level }, { ...ours(), diff: false });
      await until(() => numberAt(actor, EXHAUSTION) === level);
      const { save_bonus: save, medicine } = rollScores(actor);
      return { save, medicine };
    };
    const [one, two] = [await exhaust(1), await exhaust(2)];
    await exhaust(0);
    expect(two.medicine - one.medicine, two.save - one.save);
  },

  async systemHooks({ actor }) {
    await expectHooks(["dnd5e.calculateDamage", "dnd5e.preApplyDamage"], actor, () =>
      actor.applyDamage([{ value: 1, type: "force" }]),
    );
    await expectHooks(["dnd5e.preLongRest", "dnd5e.preRestCompleted"], actor, () =>
      actor.longRest({ dialog: false, chat: false, advanceTime: false, advanceBastionTurn: false }),
    );
  },
};
