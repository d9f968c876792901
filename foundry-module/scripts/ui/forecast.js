// The triage panel's chances. Each figure is asked about alone, so that one whose data is large or
// damaged spoils no other's.
import { ableHelpers } from "../actors/rescuers.js";
import { sheetOf } from "../actors/sheet.js";
import { stateOf, withoutView } from "../actors/state.js";
import { connection } from "../link/connection.js";
import { LinkClosed } from "../link/link.js";

export class Forecast {
  /** Each figure's last answer, which is null if it has none. @type {Map<string, { asked: string, chances: Wire.Chances | null }>} */
  #known = new Map();
  #line = Promise.resolve();

  /** @param {Figure} actor */
  chancesOf(actor) {
    return this.#known.get(actor.uuid)?.chances;
  }

  /** Ask about those for whom something has changed. @param {Figure[]} figures */
  update(figures) {
    // One question at a time leaves the daemon free for blows in between.
    return (this.#line = this.#line.then(async () => {
      for (const uuid of this.#known.keys())
        if (!figures.some((actor) => actor.uuid === uuid)) this.#known.delete(uuid);
      for (const actor of figures) await this.#ask(actor);
    }));
  }

  /** @param {Figure} actor */
  async #ask(actor) {
    const { uuid } = actor;
    let asked = "";
    try {
      const state = withoutView(/** @type {State} */ (stateOf(actor)));
      const sheet = sheetOf(actor);
      const helpers = ableHelpers(actor).map((helper) => ({ ...helper, adjacent: true }));
      asked = JSON.stringify([state.revision, sheet, helpers]);
      if (this.#known.get(uuid)?.asked === asked) return;
      const patients = [{ state, sheet }];
      const { chances } = await connection.ask({ type: "forecast", patients, helpers });
      this.#known.set(uuid, { asked, chances: chances[state.uuid] ?? null });
    } catch (error) {
      // With no daemon the panel shows no chances, and its banner says why.
      if (error instanceof LinkClosed) this.#known.delete(uuid);
      else this.#known.set(uuid, { asked, chances: null });
    }
  }
}
