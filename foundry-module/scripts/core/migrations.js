// Brings what an earlier release stored up to today's shape, as it is read. Nothing else in the
// module knows of earlier releases. Releases 1.0.0 to 1.2.0 all wrote format 1, so a step must leave
// alone what is in today's shape already. It changes its part in place.

/** @typedef {(data: Loose) => void} Step */

/**
 * By what is stored: a `state` with its view, an inbox `entry`, an actor's `choices`, a `card` or a
 * note on one, the `catchUp` card, or a world setting's name. `text` is for each Text in any of them.
 * @type {Record<string, Step[]>}
 */
const STEPS = {
  text: [injuryWords, oneChanceLine],
  state: [aidIsARescue],
  card: [],
};

/** @type {Step} */
function injuryWords(text) {
  text.key = text.key
    .replace(/^glog(?=\.(status\.|(loses|lastingInjury|afflictedFor)$))/, "injury")
    .replace(/^glog\.lasts\.rounds$/, "injury.lastsRounds");
}

/** @param {Wire.Text} text */
function oneChanceLine(text) {
  if (text.key === "glog.standing.unaided") text.key = "standing.unaided";
}

/** @param {Loose} state */
function aidIsARescue({ view }) {
  for (const button of view.offers) {
    const { aid } = button;
    delete button.aid;
    if (!aid) continue;
    const talents = Object.entries(aid.fewer_for_talent).sort(([, a], [, b]) => b - a);
    const ways = [...talents, [null, 0]].flatMap(([talent, fewer]) =>
      (aid.fewer_for_dose ? [false, true] : [false]).map((dose) => {
        const dice = aid.dice - fewer - (dose ? aid.fewer_for_dose : 0);
        const explain = { key: aid.explain, values: { dice } };
        const lookup = { bonus: [[aid.score]], odds: { ...aid.odds[dice] }, levels_off: true };
        return { explain, ...lookup, dose, carrying: dose || null, talent };
      }),
    );
    button.help = { ways, derived: {}, tried: aid.tried, reach: aid.reach };
  }
}

/** Any other format comes back as it is, and so does damaged data. @param {string} kind @param {Loose} stored @returns {Loose} */
export function migrated(kind, stored) {
  if (stored?.format !== 1) return stored;
  try {
    const data = structuredClone(stored);
    for (const text of textsIn(data)) for (const step of STEPS.text) step(text);
    for (const step of STEPS[kind] ?? []) step(data);
    // A state keeps its number until the engine, which knows the rules, has migrated its figure.
    return kind === "state" ? data : { ...data, format: 2 };
  } catch {
    return stored;
  }
}

/** @param {Loose} data @returns {Wire.Text[]} */
function textsIn(data) {
  if (typeof data !== "object" || data === null) return [];
  const inner = Object.values(data).flatMap(textsIn);
  return typeof data.key === "string" && data.values ? [data, ...inner] : inner;
}
