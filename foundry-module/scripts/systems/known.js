import { Dnd5e } from "./dnd5e.js";
import { FantasyTrip } from "./fantasy-trip.js";
import { Glog2d6 } from "./glog2d6.js";
import { Ose } from "./ose.js";
import { Shadowdark } from "./shadowdark.js";

/** The systems that have an adapter of their own, by system id. @type {Record<string, new () => import("./adapter.js").Adapter>} */
export const ADAPTERS = {
  dnd5e: Dnd5e,
  "fantasy-trip": FantasyTrip,
  glog2d6: Glog2d6,
  ose: Ose,
  "ose-dev": Ose,
  shadowdark: Shadowdark,
};
