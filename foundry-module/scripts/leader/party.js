// One action for several figures, such as a journey or a night's rest.
import { say, t } from "../core/i18n.js";
import { actionCalled } from "../core/ruleset.js";
import { jobFor, namesIn, Refusal } from "./click-events.js";

/**
 * @param {Click} click @param {User} user
 * @param {(job: import("./next-event.js").Job) => Promise<Loose>} run
 * @returns {Promise<Reply>}
 */
export async function actForParty(click, user, run) {
  const action = actionCalled(click.action);
  if (!action?.party) throw new Refusal("unknownAction");
  /** @param {Wire.Values} shared */
  const jobs = (shared) =>
    (click.figures ?? []).map(({ uuid, revision, values }) =>
      jobFor({ ...click, kind: "action", uuid, revision, values: { ...shared, ...values } }, user),
    );
  const shared = { ...click.values };
  const messages = [];
  let halts = "";
  // Time passes for everyone or for no one, but a click that was cut off must reach the rest.
  for (const job of action.passes_time ? jobs(shared) : []) {
    const { reason, repeated } = await run({ ...job, mode: "rehearse" });
    if (reason && !repeated) return { ok: false, message: say(reason, namesIn(job)) };
  }
  if (action.span && jobs(shared).length > 1) {
    // Rehearsing fixes each figure's dice, so all can stop where the first one halts.
    const whole = Number(shared[action.span]);
    let count = whole;
    for (const job of jobs(shared)) {
      const held = await run({ ...job, mode: "rehearse" });
      const reach = held.type !== "held" ? whole : held.asks ? 1 : (held.halted_at ?? whole);
      if (reach < count) [count, halts] = [reach, job.actor.uuid];
    }
    shared[action.span] = count;
    if (count < whole) messages.push(t("triage.cutShort", { action: action.party, count, whole }));
  }
  // Whoever halts the party goes last, so that it still halts if this is cut off and sent again.
  const last = (/** @type {import("./next-event.js").Job} */ job) =>
    Number(job.actor.uuid === halts);
  let ok = false;
  for (const job of jobs(shared).sort((a, b) => last(a) - last(b))) {
    const { reason } = await run(job);
    if (reason) messages.push(say(reason, namesIn(job)));
    ok ||= !reason;
  }
  return { ok, message: messages.join(" ") };
}
