// Where the generic adapter looks on a sheet, with a live preview.
import { covers, everyFigure } from "../actors/coverage.js";
import { figureAt } from "../actors/lookup.js";
import { stateOf } from "../actors/state.js";
import { hasWords, say, t } from "../core/i18n.js";
import { declaredScores } from "../core/rulebook.js";
import { write } from "../core/settings.js";
import { confirmed } from "../forms/dialog.js";
import { FieldError, fieldsIn, isEdited, submitted } from "../forms/fields.js";
import { namesOf } from "../forms/names.js";
import { windowCalled } from "../forms/window.js";
import { numberAt } from "../systems/adapter.js";
import { adapter, paths } from "../systems/current.js";
import { Generic, scoresWithPaths } from "../systems/generic.js";

/** @import { Paths } from "../systems/generic.js" */

const NEEDED = ["hp", "max"];

export class PathsWindow extends windowCalled("paths", 600) {
  async _prepareContext() {
    const { hp, max, quantity, belowZero, scores } = paths();
    const actors = game.actors.contents.sort(
      (a, b) => Number(b.hasPlayerOwner) - Number(a.hasPlayerOwner),
    );
    return {
      ownAdapter:
        !(adapter() instanceof Generic) && t("paths.ownAdapter", { system: game.system.title }),
      belowZero,
      actors: actors.map(({ uuid, name }) => ({ uuid, name })),
      rows: [
        ...Object.entries({ hp, max, quantity }).map(([name, value]) => ({
          name,
          value,
          label: t(`paths.field.${name}`),
        })),
        ...scoresToFind().map((name) => ({
          name: `score.${name}`,
          value: scores[name],
          label: scoreLabel(name),
        })),
      ],
    };
  }

  _onRender() {
    const form = this.element.querySelector("form");
    if (!form) return;
    form.oninput = () => preview(form);
    form.onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      await submitted(form, async () => (await save(form)) && this.close());
    };
    preview(form);
  }
}

/** The ruleset's scores or, if it declares none, the usual ones. */
function scoresToFind() {
  const declared = declaredScores().map(({ name }) => name);
  return declared.length ? declared : scoresWithPaths();
}

/** @param {string} name */
function scoreLabel(name) {
  const declared = declaredScores().find((score) => score.name === name);
  if (declared) return say(declared.label);
  return hasWords(`score.${name}`) ? t(`score.${name}`) : name;
}

/** @param {Loose} form @returns {Promise<boolean>} False if the GM thought better of it. */
async function save(form) {
  const typed = foundry.utils.deepClone(paths());
  for (const field of fieldsIn(form).filter(({ name }) => name !== "actor")) {
    const { name, type, checked, value } = field;
    if (NEEDED.includes(name) || (type === "text" && isEdited(field))) checkPath(field);
    if (isEdited(field))
      foundry.utils.setProperty(
        typed,
        name.replace("score.", "scores."),
        type === "checkbox" ? checked : value.trim(),
      );
  }
  if (typed.hp === typed.max) throw new FieldError(t("paths.same"), form.elements.max);
  const next = new Generic(typed);
  const watched = everyFigure().filter((actor) => covers(actor) && stateOf(actor)?.view.in_danger);
  const lost = watched.filter((actor) => !next.hasHealth(actor));
  if (lost.length) {
    const field = form.elements[numberAt(lost[0], typed.hp) === undefined ? "hp" : "max"];
    throw new FieldError(t("paths.loses", { names: namesOf(lost) }), field);
  }
  const moved = watched.filter((actor) => next.health(actor).hp !== adapter().health(actor).hp);
  const warning = t("paths.moves", { names: namesOf(moved) });
  if (moved.length && !(await confirmed(t("paths.movesTitle"), warning))) return false;
  await write("sheet", { paths: typed });
  return true;
}

/** A path must work on one of the players' sheets at least. @param {HTMLInputElement} field */
function checkPath(field) {
  const [path, label] = [field.value.trim(), String(field.dataset.label)];
  if (!path && NEEDED.includes(field.name))
    throw new FieldError(t("badAnswer.empty", { label }), field);
  const everyone = everyFigure();
  const party = everyone.filter((actor) => actor.hasPlayerOwner);
  const findings = (party.length ? party : everyone).map((actor) => found(actor, field.name, path));
  if (findings.length && !findings.some(({ good }) => good))
    throw new FieldError(t("paths.wrong", { label, found: findings[0].words }), field);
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
  const needed = NEEDED.includes(name);
  if (!path) return { words: t(needed ? "paths.needed" : "paths.unset"), good: !needed };
  const item =
    name === "quantity" ? actor.items.find((each) => numberAt(each, path) !== undefined) : null;
  if (item) return { words: `${item.name}: ${numberAt(item, path)}`, good: true };
  if (name === "quantity" && !actor.items.size) return { words: t("paths.noItems"), good: true };
  const value = name === "quantity" ? undefined : numberAt(actor, path);
  if (value === undefined) return { words: t("paths.noNumber"), good: false };
  const derived = name === "hp" && numberAt(actor._source, path) === undefined;
  return { words: derived ? t("paths.derived", { value }) : String(value), good: !derived };
}
