// A state that can't be read is left as it is, unless the journal has a copy.
import { inbox, kept } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { t } from "../core/i18n.js";
import { warnOnce } from "../core/notices.js";
import { presentTurn } from "../turns/clock.js";

/** @param {Figure} actor */
export const isNewer = (actor) => kept(actor).fault === "newer" || inbox(actor).newer;

export class Unreadable {
  /** States that the daemon couldn't read, and whether the journal was tried. @type {Map<string, { raw: string, tried: boolean }>} */
  #known = new Map();

  /** @param {Figure} actor */
  add(actor) {
    this.#known.set(actor.uuid, { raw: kept(actor).raw, tried: false });
  }

  /** @param {Figure} actor */
  has(actor) {
    const { fault, raw } = kept(actor);
    return fault === "unreadable" || this.#known.get(actor.uuid)?.raw === raw;
  }

  /**
   * Whether the figure can't be played as it stands. The journal is tried once.
   * @param {Figure} actor @param {import("./event-runner.js").EventRunner} runner
   */
  async stops(actor, runner) {
    const [{ raw }, { name }] = [kept(actor), appearance(actor)];
    if (isNewer(actor)) {
      warnOnce(t("notice.newerState", { name }));
      return true;
    }
    if (!this.has(actor)) return false;
    const known = this.#known.get(actor.uuid);
    if (known?.raw === raw && known.tried) return true;
    const event = { id: "mend", kind: "mend", turn: presentTurn() };
    const reply = await runner.run({ actor, event, afresh: true });
    this.#known.set(actor.uuid, { raw, tried: true });
    if (reply.type === "refused") warnOnce(t("notice.unreadable", { name }));
    return true;
  }
}
