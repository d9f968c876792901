// The world's rules. Every change applies at once.
import { everyFigure } from "../actors/coverage.js";
import { stateOf } from "../actors/state.js";
import { appearance } from "../actors/tokens.js";
import { t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { rulebook } from "../core/rulebook.js";
import { read, write } from "../core/settings.js";
import { confirmed } from "../forms/dialog.js";
import { forgetEdits } from "../forms/fields.js";
import { openWindow, showWindow, windowCalled } from "../forms/window.js";
import {
  createStarter,
  downloadStarter,
  keepTable,
  readFile,
  readRollTable,
} from "../tables/own-tables.js";

const TABLE_CHOICES = {
  covers: ["players", "everyone"],
  rolls: ["daemon", "owner"],
  secrecy: ["public", "countdown", "gm"],
};

export class RulesWindow extends windowCalled("rules", 620) {
  /** Why the last table was refused. @type {string | null} */
  refusal = null;
  #saving = Promise.resolve();

  async _prepareContext() {
    const rules = read("rules");
    const { books } = read("rulebooks");
    const book = rulebook();
    const choices = [
      { value: "", label: t("rules.off") },
      ...books.map(({ id }) => ({ value: id, label: t(`${id}.name`) })),
    ];
    const ruleset = {
      name: "ruleset",
      label: t("rules.ruleset.name"),
      hint: t("rules.ruleset.hint"),
      choices: marked(choices, rules.ruleset ?? ""),
    };
    const shared = Object.entries(TABLE_CHOICES).map(([name, values]) =>
      field(`rules.${name}`, name, { enum: values }, /** @type {Loose} */ (rules)[name]),
    );
    return {
      neverConnected: !books.length,
      groups: [
        { legend: t("rules.world"), fields: [ruleset, ...shared] },
        ...(book
          ? [{ legend: t(`${book.id}.name`), fields: optionFields(book), resettable: true }]
          : []),
      ],
      tables: book?.tables.map((name) => tableRow(book.id, name)),
      refusal: this.refusal,
    };
  }

  _onRender() {
    const root = /** @type {HTMLElement} */ (this.element.querySelector(".bleedout-rules"));
    root.onchange = ({ target }) =>
      this.#inTurn(() => this.#change(/** @type {HTMLInputElement} */ (target)));
    root.onclick = ({ target }) => {
      const button = /** @type {HTMLElement | null} */ (
        /** @type {HTMLElement} */ (target).closest("[data-press]")
      );
      if (button) this.#inTurn(() => this.#press(button));
    };
  }

  /** Each change is made to the setting as the last one left it. @param {() => Promise<unknown>} change */
  #inTurn(change) {
    this.#saving = this.#saving.then(change).then(
      () => {},
      (error) => {
        notify("error", causeOf(error));
        this.render();
      },
    );
  }

  /** @param {HTMLInputElement} input */
  async #change(input) {
    const { name, value, dataset } = input;
    const { ruleset, options } = read("rules");
    if (name === "ruleset") return (await switchRuleset(value || null)) || forgetEdits(input);
    if (name in TABLE_CHOICES) return write("rules", { [name]: value });
    if (!ruleset) return;
    if (dataset.table) return this.#replaceTable(ruleset, dataset.table, input);
    if (!input.checkValidity())
      throw new Error(
        t("badAnswer.number", { label: String(dataset.label), low: input.min, high: input.max }),
      );
    const typed =
      input.type === "checkbox" ? input.checked : input.type === "number" ? Number(value) : value;
    const chosen = { ...options[ruleset], [name.replace("option.", "")]: typed };
    const { properties } = rulebook(ruleset)?.options_schema ?? {};
    const differing = Object.entries(chosen).filter(
      ([option, each]) => each !== properties[option]?.default,
    );
    return write("rules", { options: { ...options, [ruleset]: Object.fromEntries(differing) } });
  }

  /** @param {string} ruleset @param {string} name @param {HTMLInputElement} input */
  async #replaceTable(ruleset, name, input) {
    const file = input.type === "file" ? input.files?.[0] : undefined;
    const rollTable = file ? undefined : game.tables.get(input.value);
    if (!file && !rollTable && input.value !== "ours") return;
    try {
      const own = file ? await readFile(file) : rollTable ? await readRollTable(rollTable) : null;
      this.refusal = null;
      await keepTable(ruleset, name, own);
    } catch (error) {
      this.refusal = t("tables.refused", {
        source: (file ?? rollTable)?.name ?? "",
        cause: causeOf(error),
      });
      notify("warn", this.refusal);
    }
    forgetEdits(input);
    this.render();
  }

  /** @param {HTMLElement} button */
  async #press({ dataset: { press, table = "" } }) {
    const { ruleset, options } = read("rules");
    if (!ruleset) return;
    forgetEdits(this.element);
    if (press === "asWritten") return write("rules", { options: { ...options, [ruleset]: {} } });
    if (press === "upload")
      return this.element.querySelector(`input[data-table="${table}"]`).click();
    if (press === "download") return downloadStarter(ruleset, table);
    const rollTable = await createStarter(ruleset, table);
    await keepTable(ruleset, table, await readRollTable(rollTable));
    notify("info", t("tables.created", { name: rollTable.name }));
  }
}

/** @param {string | null} ruleset */
async function switchRuleset(ruleset) {
  const names = everyFigure()
    .filter((actor) => stateOf(actor)?.view.in_danger)
    .map((actor) => appearance(actor).name);
  const warning = t(ruleset ? "rules.switchWarning" : "rules.offWarning", {
    names: names.slice(0, 8).join(", "),
  });
  if (names.length && !(await confirmed(t("rules.switchTitle"), warning))) return false;
  await write("rules", { chosen: true, ruleset });
  return true;
}

/** @param {{ value: string, label: string }[]} choices @param {unknown} chosen */
const marked = (choices, chosen) =>
  choices.map((each) => ({ ...each, selected: each.value === chosen }));

/** @param {string} key @param {string} name @param {Loose} schema @param {unknown} value */
const field = (key, name, schema, value) => ({
  name,
  value,
  schema,
  label: t(`${key}.name`),
  hint: t(`${key}.hint`),
  is: { [schema.type]: true },
  choices:
    schema.enum &&
    marked(
      schema.enum.map((/** @type {string} */ each) => ({
        value: each,
        label: t(`${key}.${each}`),
      })),
      value,
    ),
});

/** @param {Wire.Rulebook} book */
function optionFields({ id, options_schema: { properties } }) {
  const chosen = read("rules").options[id] ?? {};
  return Object.entries(properties).map(([name, schema]) =>
    field(`${id}.option.${name}`, `option.${name}`, schema, chosen[name] ?? schema.default),
  );
}

/** @param {string} ruleset @param {string} name */
function tableRow(ruleset, name) {
  const own = read("rules").tables[ruleset]?.[name];
  const linked = own?.rollTable && game.tables.has(own.rollTable);
  const choices = [
    { value: "ours", label: t("tables.ours") },
    ...(own && !linked ? [{ value: "kept", label: own.source }] : []),
    ...game.tables.map((table) => ({
      value: String(table.id),
      label: t("tables.rollTable", { name: table.name }),
    })),
  ];
  return {
    name,
    label: t(`${ruleset}.table.${name}`),
    choices: marked(choices, !own ? "ours" : linked ? own.rollTable : "kept"),
  };
}

export const openRules = () => showWindow("rules", RulesWindow);
export const redrawRules = () => void openWindow("rules")?.render();
