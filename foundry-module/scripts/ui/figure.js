// One actor's record: whether the rules cover it, its lasting injuries, and scores that the GM gave.
import { choices, choose, covers } from "../actors/coverage.js";
import { kept } from "../actors/state.js";
import { actionClick } from "../cards/presses.js";
import { t } from "../core/i18n.js";
import { actionCalled } from "../core/rulebook.js";
import { drawn } from "../core/templates.js";
import { sendAndTell } from "../engine/clicks.js";
import { blanksHtml, numberBlank, readBlanks } from "../forms/blanks.js";
import { askInDialog } from "../forms/dialog.js";
import { openTriage } from "./triage.js";

const COVERAGE = { world: null, in: true, out: false };

/** @param {Figure | null} actor */
export async function openFigure(actor) {
  if (!actor) return;
  const { covered, scores } = choices(actor);
  const injuries = kept(actor).state?.figure.injuries ?? [];
  const record = covers(actor) ? actionCalled("record") : undefined;
  const editable = game.user.isGM && record;
  const content = drawn("figure", {
    isGM: game.user.isGM,
    coverage: Object.entries(COVERAGE).map(([value, means]) => ({
      value,
      label: t(`figure.covered.${value}`),
      selected: means === covered,
    })),
    injuries,
    record: editable && blanksHtml(record.blanks, { values: { injuries: injuries.join("\n") } }),
    scores:
      Object.keys(scores).length &&
      blanksHtml(
        Object.keys(scores).map((score) => numberBlank(score, 1, 99, `score.${score}`)),
        { values: scores },
      ),
    canTriage: editable,
  });
  const given = await askInDialog(t("figure.title", { name: actor.name }), content, (form) => ({
    values: readBlanks(form),
    covered: /** @type {keyof COVERAGE} */ (/** @type {Loose} */ (form.elements).covered?.value),
    triage: Boolean(form.querySelector("[name=triage]:checked")),
  }));
  if (!given || !game.user.isGM) return;
  const { injuries: written, ...typed } = given.values;
  if (editable && written !== injuries.join("\n"))
    await sendAndTell(actionClick(actor, record, { injuries: written }));
  const numbers = Object.entries(typed).filter(([, value]) => typeof value === "number");
  const changes = {
    covered: COVERAGE[given.covered],
    scores: /** @type {Loose} */ (Object.fromEntries(numbers)),
  };
  if (JSON.stringify(changes) !== JSON.stringify({ covered, scores })) await choose(actor, changes);
  if (given.triage) openTriage(actor);
}
