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
