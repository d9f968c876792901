// One actor's record: whether the rules cover it, its lasting injuries, and scores that the GM gave.
import { choices, choose, covers } from "../actors/coverage.js";
import { kept } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { actionClick } from "../cards/presses.js";
import { t } from "../core/i18n.js";
import { actionCalled } from "../core/rulebook.js";
import { drawn } from "../core/templates.js";
import { send } from "../engine/clicks.js";
import { blanksHtml, numberBlank, readBlanks } from "../forms/blanks.js";
import { openForm } from "../forms/dialog.js";

const COVERAGE = { world: null, in: true, out: false };

/** @param {Figure | null} actor @param {(actor: Figure) => void} [showInTriage] */
export async function openFigure(actor, showInTriage) {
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
        { values: scores, optional: true },
      ),
    canTriage: editable && showInTriage,
  });
  openForm({
    id: `record ${actor.uuid}`,
    title: t("figure.title", { name: appearance(actor).name }),
    content,
    async save(form) {
      if (!game.user.isGM) return;
      const { injuries: written, ...typed } = readBlanks(form);
      if (editable && written !== injuries.join("\n")) {
        const reply = await send(actionClick(actor, record, { injuries: written }));
        if (!reply.ok) return reply;
      }
      const numbers = Object.entries(typed).filter(([, value]) => typeof value === "number");
      const changes = {
        covered: COVERAGE[/** @type {keyof COVERAGE} */ (form.covered.value)],
        scores: /** @type {Loose} */ (Object.fromEntries(numbers)),
      };
      if (JSON.stringify(changes) !== JSON.stringify({ covered, scores }))
        await choose(actor, changes);
      if (form.triage?.checked) showInTriage?.(actor);
    },
  });
}
