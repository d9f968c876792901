/** @param {unknown} uuid @returns {Figure | null} */
export function figureAt(uuid) {
  const shaped = typeof uuid === "string" && /^(Scene\.\w+\.Token\.\w+\.)?Actor\.\w+$/.test(uuid);
  if (!shaped) return null;
  const [kind, id, , token] = uuid.split(".");
  const found =
    kind === "Actor" ? game.actors.get(id) : game.scenes.get(id)?.tokens.get(token)?.actor;
  return found?.uuid === uuid ? /** @type {Loose} */ (found) : null;
}
