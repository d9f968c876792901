import { Cairn } from "./cairn.js";
import { Dcc } from "./dcc.js";
import { Dnd5e } from "./dnd5e/dnd5e.js";
import { Dragonbane } from "./dragonbane.js";
import { FantasyTrip } from "./fantasy-trip.js";
import { Glog2d6 } from "./glog2d6.js";
import { Knave2e } from "./knave2e.js";
import { Mapped } from "../sheets/mapped.js";
import { Ose } from "./ose.js";
import { Shadowdark } from "./shadowdark.js";
import { Swnr } from "./swnr.js";
import { TABLE } from "./table.js";
import { Wwn } from "./wwn.js";

/** The systems in the table that need more than data. @type {Record<string, typeof Mapped>} */
const WITH_CODE = {
  cairn: Cairn,
  dcc: Dcc,
  dragonbane: Dragonbane,
  glog2d6: Glog2d6,
  knave2e: Knave2e,
  ose: Ose,
  shadowdark: Shadowdark,
  swnr: Swnr,
  wwn: Wwn,
};

/** @param {string} id */
const fromTable = (id) =>
  class extends (WITH_CODE[id] ?? Mapped) {
    constructor() {
      super(TABLE[id], id);
    }
  };

/** The systems that have an adapter of their own, by system id. @type {Record<string, new () => import("../sheets/adapter.js").Adapter>} */
export const ADAPTERS = {
  ...Object.fromEntries(Object.keys(TABLE).map((id) => [id, fromTable(id)])),
  dnd5e: Dnd5e,
  "fantasy-trip": FantasyTrip,
  "ose-dev": fromTable("ose"),
};
