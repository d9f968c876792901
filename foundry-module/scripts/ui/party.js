// The dialog for an action that the whole party takes together.
import { covers, everyFigure } from "../actors/coverage.js";
import { kept, stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { say, t } from "../core/i18n.js";
import { notify } from "../core/notices.js";
import { actionCalled, rulesetId } from "../core/rulebook.js";
import { drawn } from "../core/templates.js";
import { send } from "../engine/clicks.js";
import { blanksHtml, readBlanks } from "../forms/blanks.js";
import { openForm } from "../forms/dialog.js";

/** @param {string} name */
export async function openParty(name) {
  const action = actionCalled(name);
  if (!action?.party) return;
  const offerTo = (/** @type {Figure} */ actor) =>
    stateOf(actor)?.view.offers.find((offer) => offer.action === name);
  const unhurt = (/** @type {Figure} */ actor) =>
    action.for_unhurt && !stateOf(actor)?.view.in_danger;
  const figures = everyFigure().filter(
    (actor) =>
      covers(actor) &&
      (offerTo(actor) || unhurt(actor)) &&
      (actor.hasPlayerOwner || stateOf(actor)?.view.in_danger),
  );
  if (!figures.length) return notify("info", t("triage.noOne", { action: action.party }));
  const key = `${rulesetId()}.party.${name}`;
  const content = drawn("party", {
    hint: t(`${key}.hint`),
    who: t(`${key}.who`),
    shared: blanksHtml(action.blanks.filter((blank) => !blank.per_figure)),
    rows: figures.map((actor) => ({
      name: appearance(actor).name,
      blanks: blanksHtml(
        action.blanks.filter((blank) => blank.per_figure),
        { values: offerTo(actor)?.defaults },
      ),
    })),
  });
  openForm({
    id: `party ${name}`,
    title: say(action.party),
    content,
    save(form) {
      const values = readBlanks(/** @type {HTMLElement} */ (form.querySelector(".shared")));
      const joining = [...form.querySelectorAll(".member")].flatMap((member, index) => {
        const actor = figures[index];
        return member.querySelector("[name=joins]:checked")
          ? [
              {
                uuid: actor.uuid,
                revision: kept(actor).state?.revision,
                values: readBlanks(member),
              },
            ]
          : [];
      });
      return send({ kind: "party", action: name, values, figures: joining });
    },
  });
}
