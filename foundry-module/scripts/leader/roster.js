// Tells the daemon who is down, for `bleedout status`.
import { stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";

const MOST_TOLD = 2000;

export class Roster {
  /** @type {Map<string, { name: string, condition: string, hp: number }>} */
  #down = new Map();
  #told = "";

  get uuids() {
    return this.#down.keys();
  }

  /** @param {string} uuid @param {Figure | null} actor */
  track(uuid, actor) {
    const figure = actor && stateOf(actor)?.figure;
    if (!actor || !figure || figure.condition === "up") return void this.#down.delete(uuid);
    const { condition, hp } = figure;
    this.#down.set(uuid, { name: appearance(actor).name, condition, hp });
  }

  /** @param {import("../link/link.js").Link} link */
  tell(link) {
    const down = [...this.#down.values()].slice(0, MOST_TOLD);
    if (JSON.stringify(down) !== this.#told) link.tell({ type: "roster", down });
    this.#told = JSON.stringify(down);
  }
}
