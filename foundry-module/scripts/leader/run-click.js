// Carries out one click, once its turn has come.
import { covers } from "../actors/coverage.js";
import { diceInAir, stopWaitingForDice } from "../actors/dice-in-air.js";
import { inbox } from "../actors/state.js";
import { say } from "../core/i18n.js";
import { jobFor, namesIn, Refusal } from "./click-events.js";
import { learnFrom } from "./damage-types.js";
import { reconcileEffects } from "./effects.js";
import { actForParty } from "./party.js";
import { isAboutTheEvent, isFiguresFault } from "./stuck.js";
import { saveVerdicts } from "./verdicts.js";

/**
 * @typedef {object} Context
 * @property {import("./event-runner.js").EventRunner} runner
 * @property {import("./catch-up.js").CatchUp} catchUp
 * @property {import("./stuck.js").Stuck} stuck
 */

/** @param {Click} click @param {User} user @param {Context} context @returns {Promise<Reply>} */
export async function runClick(click, user, context) {
  if (click.kind === "verdict") {
    await context.runner.persist(() => saveVerdicts(click));
    return { ok: true };
  }
  if (click.kind === "party") return actForParty(click, user, (job) => run(job, context));
  // A number typed again was taken for a healing. That is undone, and the blow under it corrected.
  const job = jobFor(click.kind === "retype" ? { ...click, kind: "undo" } : click, user);
  const learn = learnFrom(job);
  const { reason, result } = await run(job, context);
  const refusal = reason ?? result.dropped;
  if (refusal) return { ok: false, message: say(refusal, namesIn(job)) };
  await learn(result);
  if (click.kind !== "retype") return { ok: true };
  const revision = result.state.undo?.revision;
  return runClick({ ...click, kind: "correct", revision }, user, context);
}

/** @param {import("./next-event.js").Job} job @param {Context} context */
async function run(job, { runner, catchUp, stuck }) {
  const { actor, helper, event } = job;
  if (event.kind === "override") return override(job, runner, stuck.isUnreadable(actor));
  if (stuck.trouble(actor)) throw new Refusal("unreadable", namesIn(job));
  if (event.kind === "action" && catchUp.held.has(actor.uuid))
    throw new Refusal("catchingUp", namesIn(job));
  const helperWaits =
    helper && covers(helper) && inbox(helper).entries.some(({ change }) => change.kind === "wound");
  if (event.kind === "action" && helperWaits) throw new Refusal("helperWaiting", namesIn(job));
  // A helper's statuses are read, and one who has just come round must not seem unconscious.
  if (helper && diceInAir(helper)) {
    stopWaitingForDice(helper);
    await runner.persist(() => reconcileEffects(helper));
  }
  return runner.run(job);
}

/**
 * An override always gets a figure going, if need be by starting again from its sheet.
 * @param {import("./next-event.js").Job} job @param {Context["runner"]} runner @param {boolean} afresh
 * @returns {Promise<Loose>}
 */
async function override(job, runner, afresh) {
  if (afresh) return runner.run({ ...job, afresh, event: { ...job.event, revision: null } });
  return runner.run(job).catch((error) => {
    if (isFiguresFault(error) && !isAboutTheEvent(error)) return override(job, runner, true);
    throw error;
  });
}
