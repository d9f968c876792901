import { escaped, t } from "../core/i18n.js";

/**
 * @template T
 * @param {string} title @param {string} content HTML
 * @param {(form: HTMLFormElement) => T} readForm @param {string} [label]
 * @returns {Promise<T | null>}
 */
export function askInDialog(title, content, readForm, label = t("card.ok")) {
  return /** @type {Loose} */ (foundry.applications.api.DialogV2).prompt({
    window: { title },
    classes: ["bleedout"],
    position: { width: 420 },
    content,
    ok: {
      label,
      callback: (/** @type {Event} */ _event, /** @type {Loose} */ button) => readForm(button.form),
    },
  });
}

/** @param {string} title @param {string} words @returns {Promise<boolean | null>} */
export const confirmed = (title, words) =>
  /** @type {Loose} */ (foundry.applications.api.DialogV2).confirm({
    window: { title },
    content: `<p>${escaped(words)}</p>`,
  });
