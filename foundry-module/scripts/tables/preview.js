// The window in which a GM brings in a table, sees how it was read, and finishes it.
import { rowHtml } from "../cards/row-text.js";
import { say, t } from "../core/i18n.js";
import { causeOf, notify } from "../core/notices.js";
import { pause } from "../core/pause.js";
import { rulebook, rulesetId } from "../core/rulebook.js";
import { connection } from "../engine/connection.js";
import { FieldError, submitted } from "../forms/fields.js";
import { showWindow, windowCalled } from "../forms/window.js";
import { markdownOf } from "./clipboard.js";
import { followedBy, refusals } from "./roll-tables.js";
import { fromFile, fromRollTable, rollTableGroups } from "./sources.js";
import { inUse, same, useTable } from "./store.js";

/** @import { Source } from "./sources.js" */
/** @import { OwnTable } from "./store.js" */

const TYPING_MS = 400;

/**
 * What the GM has chosen and typed for one source.
 * @typedef {object} Work
 * @property {Source} source
 * @property {number | null} which
 * @property {Record<string, string>} edits
 * @property {string | null} rolledWith
 * @property {boolean} keepsProse
 * @property {string[]} choices The tables in a file that holds several.
 */

/** @param {Source} source @returns {Work} */
const workOn = (source) => ({
  source,
  which: null,
  edits: {},
  rolledWith: null,
  keepsProse: false,
  choices: [],
});

class PreviewWindow extends windowCalled("table", 760) {
  ruleset = "";
  /** The table that the window was opened for. */
  tableName = "";
  /** All those that it is to serve. @type {string[]} */
  names = [];
  sample = "2d6+4";
  /** @type {Work | null} */
  work = null;
  /** The engine's reading of the work. @type {Loose} */
  preview = null;
  refusal = "";
  /** Counts the openings, so that what was typed in one doesn't turn up in the next. */
  opening = 0;
  #asked = 0;
  #saving = false;
  #pasted = "";
  /** Settles when no mouse button is down. */
  #released = Promise.resolve();
  #readPasted = foundry.utils.debounce(() => this.#takePasted(), TYPING_MS);

  /** @param {string} ruleset @param {string} name @param {Work | null} work @param {string[]} names */
  begin(ruleset, name, work, names) {
    Object.assign(this, { ruleset, tableName: name, names, work, preview: null, refusal: "" });
    this.opening++;
    this.#pasted = "";
    if (work) this.#read();
  }

  async _prepareContext() {
    const { work, preview, ruleset } = this;
    const names = rulebook(ruleset)?.tables ?? [];
    return {
      opening: this.opening,
      heading: t("table.for", { name: t(`${ruleset}.table.${this.tableName}`) }),
      groups: rollTableGroups(),
      refusal: this.refusal,
      source: work?.source.name,
      choices: work?.choices.map((label, n) => ({ label, n: n + 1, chosen: n + 1 === work.which })),
      preview: work &&
        preview && {
          dice: diceChoices(preview, work),
          sample: ![null, "table"].includes(chosenDice(preview, work)) && this.sample,
          rolled: t(preview.chances_for ? "table.chanceOn" : "table.chance", {
            dice: preview.chances_for ?? "",
          }),
          warnings: [
            ...preview.warnings.map((/** @type {Wire.Text} */ each) => say(each)),
            ...(preview.stale.length ? [t("table.stale", { count: preview.stale.length })] : []),
          ],
          rows: preview.rows.map((/** @type {Loose} */ row) => ({
            ...row,
            html: rowHtml(row.text),
            effects: work.edits[row.key] ?? row.effects,
          })),
          offersAny: preview.rows.some((/** @type {Loose} */ row) => row.suggestions.length),
          keepsProse: work.keepsProse,
          names:
            names.length > 1 &&
            names.map((name) => ({
              name,
              label: t(`${ruleset}.table.${name}`),
              chosen: this.names.includes(name),
            })),
        },
    };
  }

  _onRender() {
    const root = /** @type {HTMLElement} */ (this.element.querySelector(".bleedout-table"));
    root.onchange = ({ target }) => this.#change(/** @type {HTMLInputElement} */ (target));
    root.onclick = ({ target }) => {
      const button = /** @type {Loose} */ (target).closest("[data-press]");
      if (button) this.#press(button);
    };
    root.onpointerdown = ({ target }) => {
      if (/** @type {Element} */ (target).closest("button, label, input"))
        this.#released = released(root.ownerDocument);
    };
    const pasted = this.#field("pasted");
    pasted.oninput = this.#readPasted;
    pasted.onpaste = (/** @type {ClipboardEvent} */ event) => {
      const markdown = markdownOf(event.clipboardData?.getData("text/html") ?? "");
      if (!markdown) return;
      event.preventDefault();
      pasted.setRangeText(markdown, pasted.selectionStart, pasted.selectionEnd, "end");
      this.#takePasted();
    };
  }

  /** @param {string} name @returns {Loose} */
  #field(name) {
    return this.element?.querySelector(`[name="${name}"]`);
  }

  async #takePasted() {
    const text = this.#field("pasted")?.value;
    // Reading the same text again would drop what the GM has chosen since.
    if (!text?.trim() || text === this.#pasted) return;
    await this.#take("pasted", () => fromFile(new File([text], t("table.pasted"))));
  }

  /** @param {string} field The one that it came from. @param {() => Promise<Source>} fetch */
  async #take(field, fetch) {
    this.#pasted = field === "pasted" ? this.#field(field).value : "";
    for (const other of ["pasted", "rollTable"]) if (other !== field) this.#field(other).value = "";
    try {
      const source = await fetch();
      // Mending a line of pasted text must not cost the effects that were added to other rows.
      const mended = field === "pasted" && this.work?.source.name === source.name && this.work;
      this.work = mended ? { ...workOn(source), edits: mended.edits } : workOn(source);
    } catch (error) {
      Object.assign(this, { work: null, preview: null, refusal: causeOf(error) });
    }
    await this.#read();
  }

  /** @param {HTMLInputElement} input */
  #change({ name, value, checked, files, dataset }) {
    const { work } = this;
    const file = files?.[0];
    if (file) return this.#take(name, () => fromFile(file));
    if (name === "rollTable" && value)
      return this.#take(name, async () => fromRollTable(await rollTableAt(value)));
    if (!work || name === "pasted") return;
    if (dataset.key) work.edits[dataset.key] = value;
    if (name === "which") Object.assign(work, { which: Number(value) || null, rolledWith: null });
    if (name === "rolledWith") work.rolledWith = value;
    if (name === "keepsProse") work.keepsProse = checked;
    if (name === "sample") this.sample = value.slice(0, 40) || this.sample;
    if (name === "serves")
      this.names = [...this.names.filter((each) => each !== value), ...(checked ? [value] : [])];
    return this.#read();
  }

  /** @param {HTMLElement} button */
  #press(button) {
    const { press } = button.dataset;
    if (press === "upload") return this.#field("file").click();
    if (press === "use") return this.#use();
    if (press === "serveAll") {
      this.names = [...(rulebook(this.ruleset)?.tables ?? [])];
      return this.render();
    }
    const offers = press === "accept" ? [button] : this.element.querySelectorAll("[data-words]");
    for (const offer of offers) {
      const field = offer.closest("tr").querySelector("input");
      if (field.value.includes(offer.dataset.words)) continue;
      field.value = [field.value.trim(), offer.dataset.words].filter(Boolean).join("; ");
      if (this.work) this.work.edits[field.dataset.key] = field.value;
    }
    return this.#read();
  }

  /** Ask the engine how the work now reads, and show that. */
  async #read() {
    const [{ work }, asked] = [this, ++this.#asked];
    if (work) {
      const reply = await ask(work, this.sample).catch((error) => ({ refusal: causeOf(error) }));
      if (asked !== this.#asked) return;
      this.refusal = reply.refusal ?? "";
      this.preview = reply.rows ? reply : null;
      work.choices = reply.names ?? work.choices;
    }
    // A redraw between the press and the release of a button would swallow the click.
    await this.#released;
    await this.render();
  }

  async #use() {
    if (this.#saving) return;
    this.#saving = true;
    await this.#read();
    const footer = this.element?.querySelector("footer");
    if (footer && (await submitted(footer, () => this.#save()))) await this.close();
    this.#saving = false;
  }

  async #save() {
    const { work, preview, ruleset, names } = this;
    if (!work || !preview) throw new Error(this.refusal);
    if (ruleset !== rulesetId()) throw new Error(t("table.otherRules"));
    const faulty = preview.rows.find((/** @type {Loose} */ row) => row.fault);
    if (faulty) throw new Error(faulty.fault);
    if (!chosenDice(preview, work))
      throw new FieldError(t("table.chooseDice"), this.element.querySelector(".dice"));
    if (!names.length) throw new Error(t("table.chooseNames"));
    const { name, rollTable } = work.source;
    const edits = Object.entries(work.edits).filter(([key]) => !preview.stale.includes(key));
    const follows = rollTable && { rollTable, edits: Object.fromEntries(edits) };
    await useTable(ruleset, names, { source: name, table: preview.table, ...follows });
    if (rollTable) refusals.delete(rollTable);
    notify("info", t("table.inUse", { source: name }));
  }
}

/** @param {Work} work @param {string} sample */
const ask = ({ source, which, edits, rolledWith, keepsProse }, sample) =>
  connection.ask({
    type: "preview_table",
    source: source.content,
    which,
    edits,
    rolled_with: rolledWith,
    keeps_prose: keepsProse,
    sample,
  });

/**
 * Null until the GM has chosen between the table's dice and the rule's, where both have some.
 * @param {Loose} preview @param {Work} work
 */
function chosenDice({ rule, table }, { rolledWith }) {
  return rule ? (rolledWith ?? (table.dice ? null : "rule")) : "table";
}

/** @param {Loose} preview @param {Work} work */
function diceChoices(preview, work) {
  const { rule, dice } = preview;
  const choices = rule ? ["table", "table_and_bonus", "rule"] : [];
  return choices.map((value) => ({
    value,
    label: t(`table.dice.${value}`, { dice, rule }),
    chosen: value === chosenDice(preview, work),
  }));
}

/** @param {string} uuid */
async function rollTableAt(uuid) {
  const rollTable = await /** @type {Loose} */ (fromUuid)(uuid);
  if (!rollTable) throw new Error(t("table.gone"));
  return rollTable;
}

/** @param {Document} page @returns {Promise<void>} */
async function released(page) {
  await new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"])
      page.addEventListener(end, resolve, { once: true, capture: true });
  });
  await pause(0);
}

/** @param {string} ruleset @param {string} name @param {OwnTable} [own] A table in use, to edit. */
export async function openPreview(ruleset, name, own) {
  const [work, tables] = [own ? await workFrom(own) : null, inUse(ruleset)];
  const names = own ? Object.keys(tables).filter((each) => same(tables[each], own)) : [name];
  showWindow("table", PreviewWindow, (window) => window.begin(ruleset, name, work, names));
}

/** @param {OwnTable} own @returns {Promise<Work>} */
async function workFrom(own) {
  const rollTable = followedBy(own);
  const source = rollTable
    ? await fromRollTable(rollTable)
    : { name: own.source, content: own.table };
  return {
    ...workOn(source),
    edits: rollTable ? { ...own.edits } : {},
    rolledWith: own.table.rolled_with ?? "rule",
    keepsProse: own.table.keeps_prose ?? false,
  };
}
