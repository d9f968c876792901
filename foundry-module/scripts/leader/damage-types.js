// Learns from the GM's answers about damage types, so as to ask less.
import { inbox, stateOf } from "../actors/state.js";
import { say, t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { read, write } from "../core/settings.js";
import { forgetTypeOf, rememberType } from "../sheets/weapons.js";

/**
 * Call it before a click is played, while its question is still open.
 * @param {import("./next-event.js").Job} job
 * @returns {(result: Wire.Result) => Promise<unknown>} For when the click has gone through.
 */
export function learnFrom({ actor, event }) {
  const { question, event: asked } = stateOf(actor)?.question ?? {};
  const given = event.kind === "answer" && /** @type {Loose} */ (event).values.type;
  const types = question?.blanks.find(({ name }) => name === "type")?.choices;
  const answer = types?.find(({ value }) => value === given);
  const blow = /** @type {Loose} */ (inbox(actor).entries.find(({ id }) => id === asked?.id));

  /** @param {Wire.Result} result */
  async function learn({ taken_back: taken }) {
    if (taken && event.kind === "undo") await forgetTypeOf(taken.blow);
    if (!answer) return;
    if (answer.value !== read("answers").type) await write("answers", { type: answer.value });
    const weapon = /** @type {Loose} */ (blow?.change.weapon && fromUuidSync(blow.change.weapon));
    if (weapon?.documentName !== "Item") return;
    await rememberType(weapon, answer.value, blow.id);
    const names = { name: weapon.parent.name, weapon: weapon.name, type: say(answer.label) };
    notify("info", t("apply.remembered", names));
  }
  // The click itself has been played, whatever becomes of this.
  return (result) => learn(result).catch((error) => notify("warn", causeOf(error)));
}
