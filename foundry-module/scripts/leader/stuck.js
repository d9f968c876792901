// Figures that can't be played as they stand. Their state is left alone, unless the journal has a
// copy, and the GM is told that an override starts them again.
import { inbox, kept } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { t } from "../core/i18n.js";
import { notify, warnOnce } from "../core/notices.js";
import { DaemonError } from "../link/link.js";
import { presentFor } from "../turns/clock.js";
import { discardEntry } from "./commit.js";

export class Stuck {
  /** The states that the engine couldn't play, with the cause, or null if the state is at fault. @type {Map<string, { raw: string, event: string, cause: string | null }>} */
  #failed = new Map();
  /** The state that the journal was last asked about, or gave. @type {Map<string, string>} */
  #mended = new Map();

  /**
   * An entry is set aside if it is itself at fault, or fails again after an override. Its damage is
   * still on the sheet, and is accepted from there without any rule.
   * @param {import("./next-event.js").Job} job @param {DaemonError | string} why An error, or a refusal's words.
   */
  async fail({ actor, event }, why) {
    const refused = typeof why === "string";
    if (!refused) console.warn(`Bleedout | ${actor.uuid}: ${why.message}`);
    const cause = refused ? why : why.code === "internal" ? why.message : null;
    const last = this.#failed.get(actor.uuid);
    const hopeless =
      (!refused && isAboutTheEvent(why)) || (cause && last?.cause && last.event === event.id);
    if (hopeless && inbox(actor).entries.some(({ id }) => id === event.id)) {
      warnOnce(t("notice.badEntry", { name: appearance(actor).name }));
      await discardEntry(actor, event.id);
    } else this.#failed.set(actor.uuid, { raw: kept(actor).raw, event: event.id, cause });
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
    const event = { id: "mend", kind: "mend", turn: presentFor(actor).turn };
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
