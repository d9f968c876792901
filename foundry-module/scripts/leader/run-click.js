// Carries out one click, once its turn has come.
import { covers } from "../actors/coverage.js";
import { inbox } from "../actors/state.js";
import { say } from "../core/i18n.js";
import { presentTurn } from "../turns/clock.js";
import { jobFor, namesIn, Refusal } from "./click-events.js";
import { actForParty } from "./party.js";
import { isNewer } from "./unreadable.js";

/**
 * @typedef {object} Staff
 * @property {import("./event-runner.js").EventRunner} runner
 * @property {import("./catch-up.js").CatchUp} catchUp
 * @property {import("./unreadable.js").Unreadable} unreadable
 */

/** @param {Click} click @param {User} user @param {Staff} staff @returns {Promise<Reply>} */
export async function runClick(click, user, staff) {
  if (click.kind === "verdict") {
    staff.catchUp.decide(click);
    return { ok: true };
  }
  if (click.kind === "party")
    return actForParty(click, user, presentTurn(), (job) => run(job, staff));
  const job = jobFor(click, user, presentTurn());
  const reply = await run(job, staff);
  return reply.type === "refused"
    ? { ok: false, message: say(reply.reason, namesIn(job)) }
    : { ok: true };
}

/** @param {import("./next-event.js").Job} job @param {Staff} staff */
function run(job, { runner, catchUp, unreadable }) {
  const { actor, helper, event } = job;
  const afresh = unreadable.has(actor);
  if (isNewer(actor) || (afresh && event.kind !== "override"))
    throw new Refusal("unreadable", namesIn(job));
  if (event.kind === "action" && catchUp.holds(actor.uuid))
    throw new Refusal("catchingUp", namesIn(job));
  const helperWaits =
    helper && covers(helper) && inbox(helper).entries.some(({ change }) => change.kind === "wound");
  if (event.kind === "action" && helperWaits) throw new Refusal("helperWaiting", namesIn(job));
  return runner.run(afresh ? { ...job, afresh, event: { ...event, revision: null } } : job);
}
