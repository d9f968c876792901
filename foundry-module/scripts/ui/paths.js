// Where the generic adapter looks on a sheet, with a live preview.
import { figureAt } from "../actors/lookup.js";
import { t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { write } from "../core/settings.js";
import { windowCalled } from "../forms/window.js";
import { numberAt } from "../systems/adapter.js";
import { adapter, paths } from "../systems/current.js";
import { Generic, SCORES } from "../systems/generic.js";

export class PathsWindow extends windowCalled("paths", 600) {
  async _prepareContext() {
    const { hp, max, quantity, belowZero, scores } = paths();
    const values = {
      hp,
      max,
      quantity,
      ...Object.fromEntries(SCORES.map((score) => [score, scores[score] ?? ""])),
    };
    const actors = game.actors.contents.sort(
      (a, b) => Number(b.hasPlayerOwner) - Number(a.hasPlayerOwner),
    );
    return {
      ownAdapter:
        !(adapter() instanceof Generic) && t("paths.ownAdapter", { system: game.system.title }),
      belowZero,
      actors: actors.map(({ uuid, name }) => ({ uuid, name })),
      rows: Object.entries(values).map(([name, value]) => ({
        name,
        value,
        label: t(`paths.field.${name}`),
      })),
    };
  }

  _onRender() {
    const form = this.element.querySelector("form");
    if (!form) return;
    form.oninput = () => preview(form);
    form.onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      write("sheet", { paths: typedPaths(form) }).then(
        () => this.close(),
        (error) => notify("error", causeOf(error)),
      );
    };
    preview(form);
  }
}

/** @param {Loose} form @returns {import("../systems/generic.js").Paths} */
function typedPaths({ elements }) {
  const path = (/** @type {string} */ name) => elements[name].value.trim();
  const scores = Object.fromEntries(SCORES.map((score) => [score, path(score)]));
  return {
    hp: path("hp"),
    max: path("max"),
    quantity: path("quantity"),
    belowZero: elements.belowZero.checked,
    scores,
  };
}

/** @param {Loose} form */
function preview(form) {
  const actor = figureAt(form.elements.actor.value);
  const listed = actor
    ? Object.keys(foundry.utils.flattenObject(actor._source.system)).map((key) => `system.${key}`)
    : [];
  form
    .querySelector("datalist")
    .replaceChildren(
      ...listed
        .filter((path) => actor && numberAt(actor, path) !== undefined)
        .map((path) => new Option(path)),
    );
  for (const output of form.querySelectorAll("output")) {
    const { words, good } = found(
      actor,
      output.dataset.for,
      form.elements[output.dataset.for].value.trim(),
    );
    output.textContent = words;
    output.className = good ? "good" : "bad";
  }
}

/** @param {Figure | null} actor @param {string} name @param {string} path */
function found(actor, name, path) {
  if (!actor) return { words: "", good: true };
  if (!path)
    return {
      words: t(["hp", "max"].includes(name) ? "paths.needed" : "paths.unset"),
      good: !["hp", "max"].includes(name),
    };
  const item =
    name === "quantity" ? actor.items.find((each) => numberAt(each, path) !== undefined) : null;
  if (item) return { words: `${item.name}: ${numberAt(item, path)}`, good: true };
  if (name === "quantity" && !actor.items.size) return { words: t("paths.noItems"), good: true };
  const value = name === "quantity" ? undefined : numberAt(actor, path);
  if (value === undefined) return { words: t("paths.noNumber"), good: false };
  const derived = name === "hp" && numberAt(actor._source, path) === undefined;
  return { words: derived ? t("paths.derived", { value }) : String(value), good: !derived };
}
