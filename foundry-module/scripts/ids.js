export const MODULE = "bleedout";

/** Marks a write as ours, so that it isn't taken for a blow or a hand edit. */
export const ours = () => ({ bleedout: { commit: true } });

/**
 * A document id that is always the same for the same words (FNV-1a; plain http has no `subtle`).
 * @param {string} words
 */
export function fixedId(words) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(words)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}

/** A revision's hash is its card's id. @param {string} revision */
export const cardId = (revision) => revision.slice(-16);

/** The part of an update that deletes a key. @param {string} path @param {string} key */
export function removal(path, key) {
  if (game.release.generation < 14) return { [`${path}.-=${key}`]: null };
  const { ForcedDeletion } = /** @type {Loose} */ (foundry.data).operators;
  return { [`${path}.${key}`]: new ForcedDeletion() };
}

/** We store JSON as text, since Foundry merges objects and expands dotted keys. @param {unknown} raw */
export function parsed(raw) {
  try {
    const value = typeof raw === "string" ? JSON.parse(raw) : null;
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}

/** @param {unknown} uuid @returns {Figure | null} */
export function figureAt(uuid) {
  const shaped = typeof uuid === "string" && /^(Scene\.\w+\.Token\.\w+\.)?Actor\.\w+$/.test(uuid);
  if (!shaped) return null;
  const [kind, id, , token] = uuid.split(".");
  const found =
    kind === "Actor" ? game.actors.get(id) : game.scenes.get(id)?.tokens.get(token)?.actor;
  return found?.uuid === uuid ? /** @type {Loose} */ (found) : null;
}
