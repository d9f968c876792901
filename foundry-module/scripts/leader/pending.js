// The dice and questions of events that aren't over, kept in the world for whichever host comes
// next. They are in a setting because a player can write to their actor. Only the engine reads them.
import { figureAt } from "../actors/lookup.js";
import { inbox, stateOf } from "../actors/state.js";
import { read, write } from "../core/settings.js";

/** By figure, until they are written. @type {Map<string, string | null>} */
const changes = new Map();
let saving = Promise.resolve();

/** @param {string} uuid */
export const pendingOf = (uuid) => read("pending").figures.find((each) => each.uuid === uuid)?.text;

/** @param {string} uuid @param {string | null} [text] */
export async function keepPending(uuid, text = null) {
  const wanted = waits(uuid) ? text : null;
  if (wanted === (pendingOf(uuid) ?? null) && !changes.has(uuid)) return;
  changes.set(uuid, wanted);
  // Figures that are played side by side share a write.
  await (saving = saving.then(save, save));
}

async function save() {
  const taken = new Map(changes);
  if (!taken.size) return;
  const others = read("pending").figures.filter(({ uuid }) => !taken.has(uuid) && waits(uuid));
  const fresh = [...taken].flatMap(([uuid, text]) => (text ? [{ uuid, text }] : []));
  await write("pending", { figures: [...others, ...fresh] });
  for (const [uuid, text] of taken) if (changes.get(uuid) === text) changes.delete(uuid);
}

/** @param {string} uuid */
function waits(uuid) {
  const actor = figureAt(uuid);
  const state = actor && stateOf(actor);
  return Boolean(state?.question || state?.view.ticking || (actor && inbox(actor).entries.length));
}
