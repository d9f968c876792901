// The dialog for what takes hours or days, such as a journey or a rest.
import { covers, everyFigure, inParty } from "../actors/coverage.js";
import { stateOf } from "../actors/state.js";
import { escaped, t } from "../core/i18n.js";
import { openForm } from "./dialog.js";
import { namesOf } from "./names.js";

/**
 * It warns of any of the party who would be left dying, and again if another falls meanwhile.
 * @param {import("./dialog.js").Form} form @param {Figure[]} takingPart
 */
export function openLongAction({ content, save, ...form }, takingPart) {
  const dying = () =>
    everyFigure().filter(
      (actor) => stateOf(actor)?.figure.condition === "dying" && covers(actor) && inParty(actor),
    );
  const warning = (/** @type {Figure[]} */ figures) =>
    t("party.dying", { count: figures.length, names: namesOf(figures) });
  const known = dying();
  const leftOut = known.filter((actor) => !takingPart.includes(actor));
  const banner = `<p class="banner">${escaped(warning(leftOut))}</p>`;
  openForm({
    ...form,
    content: (leftOut.length ? banner : "") + content,
    save(element) {
      const fallen = dying().filter((actor) => !known.includes(actor));
      known.push(...fallen);
      if (fallen.length) throw new Error(`${warning(fallen)} ${t("party.again")}`);
      return save(element);
    },
  });
}
