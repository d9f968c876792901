import { Mapped } from "./mapped.js";

/** @typedef {import("./mapped.js").Entry} Paths */

const NOWHERE = { hp: "", max: "", scores: {} };

/** Any system, by paths that the GM sets. With none, no one has health. */
export class Generic extends Mapped {
  /** @param {Paths | null} paths */
  constructor(paths) {
    super(NOWHERE, "generic");
    this.use(paths);
  }

  /** @param {Paths | null} paths */
  use(paths) {
    // Where no schema clamps, watching for it does no harm.
    super.use({ ...(paths ?? NOWHERE), schemaClamps: true });
  }

  /** Simple Worldbuilding has no damage button and no automation. */
  get mayAutomate() {
    return Boolean(this.hpPath) && game.system.id !== "worldbuilding";
  }

  advice() {
    return this.mayAutomate ? ["generic"] : [];
  }
}
