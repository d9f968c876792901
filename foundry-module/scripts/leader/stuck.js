// Figures that can't be played as they stand. Their state is left alone, unless the journal has a
// copy, and the GM is told that an override starts them again.
import { inbox, kept } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { t } from "../core/i18n.js";
import { notify, warnOnce } from "../core/notices.js";
import { DaemonError } from "../engine/link.js";
import { presentTurn } from "../turns/clock.js";

export class Stuck {
  /** The states that the engine couldn't play, with the cause. @type {Map<string, { raw: string, cause: string | null }>} */
  #failed = new Map();
  /** The state that the journal was last asked about, or gave. @type {Map<string, string>} */
  #mended = new Map();

  /** @param {Figure} actor @param {string | null} cause Null if its stored state is at fault. */
  add(actor, cause) {
    this.#failed.set(actor.uuid, { raw: kept(actor).raw, cause });
  }

  /** Whether its stored state can't be sent to the engine. @param {Figure} actor */
  isUnreadable(actor) {
    return Boolean(kept(actor).fault) || this.#failure(actor)?.cause === null;
  }

  /** Which figure, why, and what to press; or null if it isn't stuck. @param {Figure} actor */
  trouble(actor) {
    const { name } = appearance(actor);
    if (isNewer(actor)) return t("notice.newerState", { name });
    if (this.isUnreadable(actor)) return t("notice.unreadable", { name });
    const cause = this.#failure(actor)?.cause;
    return cause ? t("notice.stuck", { name, cause }) : null;
  }

  /** Whether the figure must wait. @param {Figure} actor @param {import("./event-runner.js").EventRunner} runner */
  async stops(actor, runner) {
    const trouble = this.trouble(actor);
    if (!trouble) return false;
    const untried = this.#mended.get(actor.uuid) !== kept(actor).raw;
    if (untried && this.isUnreadable(actor) && !isNewer(actor) && (await this.#mend(actor, runner)))
      notify("warn", t("notice.mended", { name: appearance(actor).name }));
    else warnOnce(trouble);
    return true;
  }

  /** The rules have changed, and may now be able to play what they couldn't. */
  forget() {
    this.#failed.clear();
  }

  /** @param {Figure} actor @param {import("./event-runner.js").EventRunner} runner */
  async #mend(actor, runner) {
    const event = { id: "mend", kind: "mend", turn: presentTurn() };
    const reply = await runner.run({ actor, event, afresh: true }).catch((error) => {
      if (!isFiguresFault(error)) throw error;
    });
    this.#mended.set(actor.uuid, kept(actor).raw);
    return reply?.type === "result";
  }

  /** @param {Figure} actor */
  #failure(actor) {
    const failure = this.#failed.get(actor.uuid);
    return failure?.raw === kept(actor).raw ? failure : undefined;
  }
}

/** @param {Figure} actor */
const isNewer = (actor) => kept(actor).fault === "newer" || inbox(actor).newer;

/** Whether sending the same again would fail again, while other figures would not. @param {unknown} error @returns {error is DaemonError} */
export const isFiguresFault = (error) =>
  error instanceof DaemonError && ["state", "malformed", "internal"].includes(error.code);

/** @param {DaemonError} error */
export const isAboutTheEvent = (error) => error.message.startsWith("event.event.");
