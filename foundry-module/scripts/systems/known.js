import { FantasyTrip } from "./fantasy-trip.js";

/** The systems that have an adapter of their own, by system id. @type {Record<string, new () => import("./adapter.js").Adapter>} */
export const ADAPTERS = {
  "fantasy-trip": FantasyTrip,
};
