/** Compendiums. A test adds them to one tab, where they stay until it reloads. */

import { Collection } from "./collection.js";
import { classOf } from "./documents/document.js";
import { strict } from "./strict.js";
import { randomID } from "./utils.js";

export const packs = new Collection();
const packed = new Map();

/** Returns the uuids of the pack's documents. */
export function addPack(collection, title, documentName, sources) {
  const index = new Collection();
  for (const source of sources) {
    const _id = source._id ?? randomID();
    const uuid = `Compendium.${collection}.${documentName}.${_id}`;
    const document = new (classOf(documentName))({ ...source, _id });
    Object.defineProperties(document, { uuid: { value: uuid }, pack: { value: collection } });
    // Links from before v11 leave out the kind of document.
    packed.set(uuid, document).set(`Compendium.${collection}.${_id}`, document);
    index.set(_id, strict("an index entry", { _id, name: source.name, uuid }));
  }
  const pack = { collection, title, documentName, index, visible: true };
  packs.set(collection, strict(`the compendium ${collection}`, pack));
  return index.map(({ uuid }) => uuid);
}

/** Only `fromUuid` loads a packed document. */
export const fromPack = (uuid) => packed.get(uuid) ?? null;
