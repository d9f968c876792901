// The hooks that tables need.
import { beforeLinkedDeleted } from "./linked.js";
import { followPreview } from "./preview.js";
import { followEdits } from "./roll-tables.js";
import { redrawTables } from "./section.js";

/** Also called when the connection changes. */
export async function rereadRollTables() {
  await followEdits();
  redrawTables();
  await followPreview();
}

export function watchTables() {
  const hooks = /** @type {Loose} */ (Hooks);
  const reread = foundry.utils.debounce(rereadRollTables, 500);
  for (const change of ["create", "update", "delete"])
    for (const kind of ["RollTable", "TableResult"]) hooks.on(`${change}${kind}`, reread);
  // A table that is got back, or whose rules are chosen again, may have been edited meanwhile.
  hooks.on("updateSetting", (/** @type {Loose} */ { key }) => key === "bleedout.rules" && reread());
  for (const kind of ["Item", "ActiveEffect"]) hooks.on(`preDelete${kind}`, beforeLinkedDeleted);
}
