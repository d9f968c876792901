// One actor's record: whether the rules cover it, its lasting injuries, and scores that the GM gave.
import { askInDialog, blanksHtml, numberBlank, readBlanks } from "../blanks.js";
import { actionClick } from "../cards/presses.js";
import { sendAndTell } from "../clicks.js";
import { choices, choose, covers } from "../coverage.js";
import { actionCalled } from "../rules.js";
import { kept } from "../state.js";
import { drawn } from "../templates.js";
import { t } from "../text.js";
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
