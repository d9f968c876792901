// Turns a person's click into an event. The sender's rights are checked here, and by the rules.
import { figureAt } from "../actors/lookup.js";
import { stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { t } from "../core/i18n.js";

const GOES_AHEAD = ["override", "undo", "correct", "answer", "withdraw", "verdict"];
const FOR_ONE_FIGURE = ["action", "override", "undo", "correct", "answer", "withdraw"];

export class Refusal extends Error {
  /** @param {string} key @param {import("../core/i18n.js").Values} [values] */
  constructor(key, values) {
    super(t(`refused.${key}`, values));
  }
}

/** @param {Click} click */
export const goesAhead = (click) => GOES_AHEAD.includes(click.kind);

/** @param {Loose} click @param {User} user */
export function checkShape(click, user) {
  const forSeveral = ["party", "verdict"].includes(click?.kind);
  if (!Number.isInteger(click?.turn) || !(forSeveral || FOR_ONE_FIGURE.includes(click.kind))) {
    throw new Refusal("unknownAction");
  }
  if (!user.isGM && !["action", "answer"].includes(click.kind)) throw new Refusal("gmOnly");
  if (forSeveral && !Array.isArray(click.figures)) throw new Refusal("unknownAction");
}

/** @param {Click} click @param {User} user @param {number} present @returns {import("./next-event.js").Job} */
export function jobFor(click, user, present) {
  const { kind, action, values = {}, revision = null } = click;
  const actor = figureAt(click.uuid);
  const helping =
    actor && kind === "answer"
      ? stateOf(actor)?.question?.helper
      : kind === "action" && click.helper;
  const helper = helping ? figureAt(helping) : null;
  if (!actor || (helping && !helper && kind !== "answer")) throw new Refusal("gone");
  const owns = (/** @type {Figure | null} */ figure) =>
    Boolean(figure?.testUserPermission(/** @type {Loose} */ (user), "OWNER"));
  const by = { gm: user.isGM, owner: owns(actor), helper: owns(helper) };
  if (kind === "action" && !(helper ? by.helper : by.owner)) throw new Refusal("notYours");
  const event = {
    // The same click has the same id, and so the same dice, however often it is sent.
    id: [kind, action, revision, helper?.uuid].filter(Boolean).join(" "),
    kind,
    turn: Math.max(0, Math.min(click.turn, present)),
    by,
    revision,
    ...(["action", "override"].includes(kind) && { action }),
    ...(!["undo", "withdraw"].includes(kind) && { values }),
  };
  return { actor, helper, event };
}

/** @param {import("./next-event.js").Job} job */
export const namesIn = ({ actor, helper }) => ({
  name: appearance(actor).name,
  helper: helper ? appearance(helper).name : "",
});
