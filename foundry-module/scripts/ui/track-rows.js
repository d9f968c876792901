// The part of Sheet paths in which a GM binds the rules' tracks.
import { bindingOf } from "../actors/tracks.js";
import { say, t } from "../core/i18n.js";
import { declaredTracks } from "../core/ruleset.js";
import { FieldError } from "../forms/fields.js";
import { KINDS, maximum, placeOf } from "../sheets/bindings.js";
import { sampleActors } from "../sheets/guess.js";

/** @typedef {Record<string, import("../sheets/bindings.js").Binding>} Bindings */

const UNBOUND = "none";

/** @param {Bindings} chosen */
export const trackRows = (chosen) =>
  declaredTracks().map(({ name, label, kind: sort }) => {
    const { kind = "", at, max } = chosen[name] ?? {};
    const builtIn = Boolean(bindingOf(name, {})) || sort === "dose";
    const kinds = Object.keys(KINDS).filter((each) => sort !== "pool" || KINDS[each].isField);
    const unbound = builtIn && ["counter", "pool"].includes(sort) ? [UNBOUND] : [];
    const choices = ["", ...unbound, ...kinds].map((value) => ({
      value,
      label: t(`paths.kind.${value || (builtIn ? "builtIn" : UNBOUND)}`),
      selected: value === kind,
    }));
    return { name, label: say(label), choices, at, max };
  });

/** @param {Loose} form @returns {{ name: string, row: Loose, kind: Loose, at: Loose, max: Loose }[]} */
const rowsIn = (form) =>
  [...form.querySelectorAll("[data-track]")].map((row) => {
    const name = row.dataset.track;
    const [kind, at, max] = ["kind", "at", "max"].map(
      (part) => form.elements[`track.${name}.${part}`],
    );
    return { name, row, kind, at, max };
  });

/** Those of other rulesets stay as they are. @param {HTMLFormElement} form @param {Bindings} saved @returns {Bindings} */
export function typedTracks(form, saved) {
  const typed = { ...saved };
  for (const { name, kind, at, max } of rowsIn(form)) {
    const full = KINDS[kind.value]?.isField && max.value.trim();
    typed[name] = {
      kind: kind.value,
      ...(KINDS[kind.value] && { at: at.value.trim() }),
      ...(full && { max: full }),
    };
    if (!kind.value) delete typed[name];
  }
  return typed;
}

/** A field must be on one of the players' sheets. An item or an effect may be yet to come. @param {HTMLFormElement} form */
export function checkTracks(form) {
  const typed = typedTracks(form, {});
  for (const { name, kind, at, max } of rowsIn(form).filter(({ kind }) => KINDS[kind.value])) {
    const [label, binding] = [kind.dataset.label, typed[name]];
    const wrong = t("paths.wrong", { label, found: t("paths.noNumber") });
    if (!binding.at) throw new FieldError(t("badAnswer.empty", { label }), at);
    if (!sampleActors().some((actor) => placeOf(actor, binding))) throw new FieldError(wrong, at);
    if (binding.max && sampleActors().every((actor) => maximum(actor, binding.max) === undefined))
      throw new FieldError(wrong, max);
  }
}

/** @param {HTMLFormElement} form @param {Figure | null} actor */
export function previewTracks(form, actor) {
  const typed = typedTracks(form, {});
  for (const { name, row, kind, at, max } of rowsIn(form)) {
    const chosen = KINDS[kind.value];
    at.closest("label").hidden = !chosen;
    at.previousElementSibling.textContent = t(chosen?.isField ? "paths.fieldPath" : "paths.called");
    max.closest("label").hidden = !chosen?.isField;
    const names = [...new Set(actor && chosen ? chosen.suggest(actor) : [])];
    row.querySelector("datalist").replaceChildren(...names.map((each) => new Option(each)));
    const place = actor && placeOf(actor, bindingOf(name, typed));
    const readOnly = place && place.value > 0 && !place.update && !place.effect;
    const found = place && t(readOnly ? "paths.readOnly" : "paths.now", { value: place.value });
    const output = row.querySelector("output");
    output.textContent = found || (actor && chosen ? t("paths.noNumber") : "");
    output.className = place || !chosen ? "good" : "bad";
  }
}
