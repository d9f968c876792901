// Things for a person to fill in, on a card or in a dialog.
import { say } from "../core/i18n.js";
import { drawn } from "../core/templates.js";

/**
 * @param {Wire.Blank[]} blanks
 * @param {{ values?: Wire.Values, buttons?: boolean }} [how] With `buttons`, a choice is one click.
 */
export function blanksHtml(blanks, { values = {}, buttons = false } = {}) {
  const described = blanks.map((blank, index) => {
    const value = values[blank.name] ?? blank.default ?? "";
    return {
      ...blank,
      value,
      // A card must never take the focus from someone who is typing.
      focus: index === 0 && !buttons,
      label: say(blank.label),
      is: { [blank.kind === "choice" && buttons ? "buttons" : blank.kind]: true },
      choices: blank.choices.map((each) => ({
        value: each.value,
        label: say(each.label),
        selected: each.value === value,
      })),
    };
  });
  return drawn("blanks", { blanks: described });
}

/** The daemon checks the values, and says what is wrong. @param {ParentNode} root @returns {Wire.Values} */
export function readBlanks(root) {
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (
    root.querySelectorAll("[data-blank]")
  );
  return Object.fromEntries([...inputs].map((input) => [input.name, valueOf(input)]));
}

/** @param {HTMLInputElement} input */
function valueOf({ dataset, value, checked }) {
  const whole = (/** @type {string} */ typed) =>
    /^-?\d{1,9}$/.test(typed.trim()) ? Number(typed) : null;
  if (dataset.blank === "tick") return checked;
  if (dataset.blank === "number") return whole(value) ?? value;
  if (dataset.blank !== "dice") return value;
  return value
    .split(/[\s,+;]+/)
    .filter(Boolean)
    .map((face) => whole(face) ?? 0);
}

/** @param {string} name @param {number} low @param {number} high @param {string} [label] @returns {Wire.Blank} */
export const numberBlank = (name, low, high, label = `blank.${name}`) => ({
  name,
  kind: "number",
  label: { key: label, values: {} },
  default: null,
  low,
  high,
  dice: 0,
  choices: [],
  per_figure: false,
});
