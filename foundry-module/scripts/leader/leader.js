// The one tab that handles a world's events, one at a time.
import { covers, everyFigure } from "../actors/coverage.js";
import { figureAt } from "../actors/lookup.js";
import { inbox, kept, stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { say, t } from "../core/i18n.js";
import { causeOf, warnOnce } from "../core/notices.js";
import { pause } from "../core/pause.js";
import { DaemonError, LinkClosed } from "../engine/link.js";
import { presentTurn } from "../turns/clock.js";
import { CatchUp } from "./catch-up.js";
import { checkShape, goesAhead, namesIn, Refusal } from "./click-events.js";
import { discardEntry, hasDrifted, repair } from "./commit.js";
import { lateDoses, repairDoses } from "./doses.js";
import { isOurs, reconcileDefeated, reconcileEffects } from "./effects.js";
import { EventRunner } from "./event-runner.js";
import { repairCards } from "./late-cards.js";
import { nextEvent } from "./next-event.js";
import { Roster } from "./roster.js";
import { runClick } from "./run-click.js";
import { Unreadable } from "./unreadable.js";

const STUCK_MS = 20_000;
const RETRY_MS = 2000;
const MOST_REFRESHES = 3;
const MOST_CLICKS_EACH = 20;

/** @typedef {{ click: Click, user: User, answer: (reply: Reply) => void }} Waiting */

export class Leader {
  #link;
  #runner;
  #catchUp = new CatchUp();
  /** The figures to look at. @type {Set<string>} */
  #changed = new Set();
  /** The figures that the end of a turn matters to, so that a turn costs nothing for the rest. @type {Set<string>} */
  #ticking = new Set();
  #roster = new Roster();
  #unreadable = new Unreadable();
  /** Each figure's last refresh, so that one that cures nothing isn't repeated for ever. @type {Map<string, number>} */
  #refreshes = new Map();
  /** @type {Waiting[]} */
  #clicks = [];
  #working;
  #wanted = false;
  /** When the present step began, or null when there is nothing to do. @type {number | null} */
  #busySince = performance.now();

  /**
   * @param {import("../engine/link.js").Link} link @param {Wire.Unfinished | null} unfinished
   * @param {Promise<void>} lastLeader This tab's last leader, which may have a write in flight.
   */
  constructor(link, unfinished, lastLeader) {
    this.#link = link;
    this.#runner = new EventRunner(link);
    this.#catchUp.begin(everyFigure(), presentTurn());
    this.#working = Promise.race([lastLeader, pause(STUCK_MS)]).then(async () => {
      if (unfinished)
        await this.#guarded(() => this.#runner.resume(unfinished), unfinished.result.state.uuid);
    });
    this.lookAtEveryone();
  }

  get idle() {
    return this.#busySince === null;
  }

  get responsive() {
    return game.socket.connected && performance.now() - (this.#busySince ?? Infinity) < STUCK_MS;
  }

  /** @returns {Promise<void>} Settles when nothing of this leader's is still being written. */
  stop() {
    for (const { answer } of this.#clicks.splice(0))
      answer({ ok: false, message: t("refused.interrupted") });
    return this.#working;
  }

  /** @param {Figure} actor */
  lookAt(actor) {
    if (!actor.flags.bleedout && !covers(actor) && !lateDoses(actor).length) return;
    this.#changed.add(actor.uuid);
    this.wake();
  }

  /** @param {Loose} effect @param {Loose} options @param {boolean} made */
  noticeEffect(effect, options, made) {
    if (effect.parent?.documentName !== "Actor" || !options.bleedout) return;
    this.#runner.prone.notice(effect.parent, options, made);
    this.wake();
  }

  lookAtEveryone() {
    this.#refreshes.clear();
    for (const actor of everyFigure()) this.lookAt(actor);
    this.lookForTheDeleted();
  }

  lookForTheDeleted() {
    for (const uuid of this.#roster.uuids) this.#changed.add(uuid);
    this.lookAtTheTicking();
  }

  lookAtTheTicking() {
    for (const uuid of this.#ticking) this.#changed.add(uuid);
    this.wake();
  }

  /** @param {Click} click @param {User} user @returns {Promise<Reply>} */
  async take(click, user) {
    try {
      checkShape(click, user);
      if (this.#clicks.filter((each) => each.user === user).length >= MOST_CLICKS_EACH)
        throw new Refusal("tooMany");
    } catch (error) {
      return { ok: false, message: causeOf(error) };
    }
    return new Promise((answer) => {
      this.#clicks.push({ click, user, answer });
      this.wake();
    });
  }

  wake() {
    if (this.#wanted) return;
    this.#wanted = true;
    this.#busySince ??= performance.now();
    this.#working = this.#working.then(() => this.#work());
  }

  async #work() {
    this.#wanted = false;
    await this.#guarded(() => this.#runner.finish());
    await this.#guarded(() => this.#runner.persist(() => this.#runner.prone.repair()));
    while (!this.#link.closed && (this.#changed.size || this.#clicks.length)) {
      this.#busySince = performance.now();
      const ahead = this.#clicks.find(({ click }) => goesAhead(click));
      // Figures go in a fixed order, so that a fight doesn't depend on which hook fired first.
      const figures = [...this.#changed].sort();
      if (ahead || !figures.length) await this.#answer(ahead ?? this.#clicks[0]);
      for (const uuid of ahead ? [] : figures) {
        await this.#guarded(() => this.#settle(uuid), uuid);
        if (this.#link.closed || this.#changed.has(uuid)) break;
      }
    }
    await this.#guarded(() => this.#runner.persist(repairCards));
    await this.#guarded(() =>
      this.#runner.persist(() => this.#catchUp.showCard(presentTurn(), this.#link)),
    );
    this.#roster.tell(this.#link);
    if (!this.#wanted) this.#busySince = null;
  }

  /** Do the next thing in one figure's line. @param {string} uuid */
  async #settle(uuid) {
    this.#changed.delete(uuid);
    this.#catchUp.release(uuid);
    const actor = figureAt(uuid);
    this.#track(uuid, actor);
    if (!actor) return;
    if (lateDoses(actor).length) await this.#runner.persist(() => repairDoses(actor));
    if (await this.#unreadable.stops(actor, this.#runner)) return;
    const { state, keys } = kept(actor);
    if (state && keys.length > 1) return this.#runner.persist(() => repair(actor));
    const present = presentTurn();
    const until = Math.min(
      present,
      ...this.#clicks.filter(({ click }) => click.uuid === uuid).map(({ click }) => click.turn),
    );
    const event = nextEvent(actor, present, until);
    const job = event && this.#catchUp.job(actor, event, present);
    const [refreshing, drifted] = [event?.kind === "refresh", !job && hasDrifted(actor)];
    const refreshes = refreshing || drifted ? (this.#refreshes.get(uuid) ?? 0) + 1 : 0;
    this.#refreshes.set(uuid, refreshes);
    if (refreshing && refreshes > MOST_REFRESHES) throw new Error(t("notice.sheetResists"));
    if (job) return this.#play(job);
    if (drifted && refreshes <= MOST_REFRESHES) await this.#runner.persist(() => repair(actor));
    // An unlinked token with no state of its own shows its base actor's effects.
    if (!state && (actor.isToken || !actor.effects.some(isOurs))) return;
    await this.#runner.persist(() => reconcileEffects(actor));
    await this.#runner.persist(() => reconcileDefeated(actor));
  }

  /** @param {import("./next-event.js").Job} job */
  async #play(job) {
    const { actor, event } = job;
    try {
      const reply = await this.#runner.run(job);
      if (reply.type === "refused") throw new Error(say(reply.reason, namesIn(job)));
      if (reply.type === "held") this.#catchUp.foundDeadly(job);
    } catch (error) {
      if (!(error instanceof DaemonError)) throw error;
      const badEntry = error.code === "malformed" && error.message.startsWith("event.event.");
      if (error.code === "state") this.#unreadable.add(actor);
      else if (badEntry && inbox(actor).entries.some(({ id }) => id === event.id)) {
        // Its damage is still on the sheet, and is adopted from there as no wound.
        warnOnce(t("notice.badEntry", { ...namesIn(job), cause: error.message }));
        await discardEntry(actor, event.id);
      } else throw error;
    }
    this.#changed.add(actor.uuid);
  }

  /** @param {Figure} actor */
  isUnreadable(actor) {
    return this.#unreadable.has(actor);
  }

  /** @param {Waiting} waiting */
  async #answer(waiting) {
    const { click, user, answer } = waiting;
    try {
      const staff = {
        runner: this.#runner,
        catchUp: this.#catchUp,
        unreadable: this.#unreadable,
      };
      answer(await runClick(click, user, staff));
    } catch (error) {
      if (error instanceof DaemonError && error.code === "journal")
        return this.#waitForJournal(error);
      const cause = causeOf(error);
      const message =
        error instanceof LinkClosed
          ? t("refused.interrupted")
          : error instanceof Refusal
            ? cause
            : t("refused.malformed", { cause });
      answer({ ok: false, message });
    }
    this.#clicks = this.#clicks.filter((each) => each !== waiting);
    for (const { uuid } of [click, ...(user.isGM ? (click.figures ?? []) : [])])
      if (uuid && figureAt(uuid)) this.#changed.add(uuid);
  }

  /** One figure's trouble never stops the table. @param {() => Promise<unknown>} step @param {string} [uuid] */
  async #guarded(step, uuid) {
    try {
      await step();
    } catch (error) {
      if (error instanceof LinkClosed) return;
      const actor = figureAt(uuid);
      if (error instanceof DaemonError && error.code === "journal") {
        await this.#waitForJournal(error);
        return actor && this.lookAt(actor);
      }
      warnOnce(
        t("notice.writeFailed", {
          name: actor ? appearance(actor).name : game.world.title,
          cause: causeOf(error),
        }),
      );
      if (actor) this.#catchUp.begin([actor], presentTurn());
      if (uuid) this.#changed.delete(uuid);
      setTimeout(
        () => this.#link.closed || (actor ? this.lookAt(actor) : this.wake()),
        RETRY_MS * 5,
      );
    }
  }

  /** @param {Error} error */
  async #waitForJournal(error) {
    warnOnce(t("notice.journal", { cause: error.message }));
    await pause(RETRY_MS);
    this.#catchUp.begin(everyFigure(), presentTurn());
  }

  /** @param {string} uuid @param {Figure | null} actor */
  #track(uuid, actor) {
    const state = actor && stateOf(actor);
    if (actor && (state?.view.ticking || inbox(actor).entries.length)) this.#ticking.add(uuid);
    else this.#ticking.delete(uuid);
    this.#roster.track(uuid, actor);
  }
}
