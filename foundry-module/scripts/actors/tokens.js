// Where a figure stands, and how the table knows it.

// A token that is wider than this is measured as a circle, since its cells would take too long.
const MOST_SQUARES = 20;
const STRANGER = "icons/svg/mystery-man.svg";
// A token's art may be a wildcard, a video or a GPU texture, none of which an <img> can show.
const NO_PICTURE = /\*|\.(webm|mp4|m4v|ogv|basis|ktx2)(\?|$)/i;

/** A name that fits in any message: half of a surrogate pair would make it unreadable. @param {unknown} name */
export const sendable = (name) => [...String(name).toWellFormed()].slice(0, 100).join("");

/**
 * A figure's tokens on the scene where the action is. Those left on other scenes don't count.
 * @param {Figure} actor @returns {Loose[]}
 */
export function tokensOf(actor) {
  if (actor.isToken) return [actor.token];
  const fighting = combatantsOf(actor).map((combatant) => combatant.token?.parent);
  const scenes = [...fighting, game.scenes.active, game.scenes.viewed].filter(Boolean);
  const found = scenes.map((scene) => tokensOn(scene, actor).filter((token) => token.actorLink));
  return found.find((tokens) => tokens.length) ?? [];
}

/** @param {Loose} scene @param {Figure} actor @returns {Loose[]} */
const tokensOn = (scene, actor) =>
  scene.tokens.filter((/** @type {Loose} */ token) =>
    actor.isToken ? token === actor.token : token.actorId === actor.id,
  );

/** @param {Figure} actor @returns {Loose[]} */
export const combatantsOf = (actor) =>
  /** @type {Loose[]} */ (game.combats.contents)
    .flatMap((combat) => combat.combatants.contents)
    .filter((combatant) => combatant.actor?.uuid === actor.uuid);

/** The token's name and picture, which may be a disguise. @param {Figure} actor */
export function appearance(actor) {
  const tokens = tokensOf(actor);
  const token = tokens.find((each) => !each.hidden) ?? tokens[0];
  const shown = token ?? actor.prototypeToken;
  const name = String(shown.name || actor.name);
  // "Goblin 2" hides nothing, but under any other name the actor's portrait would give it away.
  const pictures = [
    name === actor.name && actor.img,
    shown.texture.src,
    name.startsWith(actor.name) && actor.img,
  ];
  return {
    token,
    name: sendable(name),
    img: String(pictures.find((src) => src && !NO_PICTURE.test(src)) ?? STRANGER),
    hidden: Boolean(token?.hidden),
  };
}

/** A helper with no token on the patient's scene counts as adjacent. @param {Figure} helper @param {Figure} patient */
export function adjacent(helper, patient) {
  const fallen = tokensOf(patient);
  const helping = fallen.length ? tokensOn(fallen[0].parent, helper) : [];
  return !helping.length || helping.some((one) => fallen.some((other) => touch(one, other)));
}

/** Only v14 has levels, and gives tokens a depth. @param {Loose} one @param {Loose} other */
function sameHeight(one, other) {
  if (game.release.generation < 14) return true;
  const [lower, upper] = [one, other].sort((a, b) => a.elevation - b.elevation);
  const spacesUp = (upper.elevation - lower.elevation) / one.parent.grid.distance;
  return one.level === other.level && spacesUp < (lower.depth ?? 1) + 1;
}

/** @param {Loose} one @param {Loose} other */
function touch(one, other) {
  if (!sameHeight(one, other)) return false;
  const { grid } = one.parent;
  const radius = (/** @type {Loose} */ token) => Math.max(token.width, token.height) / 2;
  if (grid.isGridless || 2 * Math.max(radius(one), radius(other)) > MOST_SQUARES) {
    const [a, b] = [one.getCenterPoint(), other.getCenterPoint()];
    // Half a square of slack covers a diagonal, and a token that isn't pushed right up.
    return Math.hypot(a.x - b.x, a.y - b.y) / grid.size <= radius(one) + radius(other) + 0.5;
  }
  /** @param {Loose} token @returns {{ i: number, j: number }[]} */
  const cells = (token) =>
    token.getOccupiedGridSpaceOffsets().map((/** @type {Loose} */ { i, j }) => ({ i, j }));
  return cells(one).some((a) =>
    cells(other).some((b) => (a.i === b.i && a.j === b.j) || grid.testAdjacency(a, b)),
  );
}
