/** What several systems' models share. */

import { NumberField, SchemaField } from "../fields.js";
import { $ } from "../ui/dom.js";

export const whole = (initial, options) => new NumberField({ initial, integer: true, ...options });

export const scoresCalled = (keys, fields) =>
  new SchemaField(Object.fromEntries(keys.map((key) => [key, new SchemaField(fields)])));

export const sixScores = (fields) =>
  scoresCalled(["str", "dex", "con", "int", "wis", "cha"], fields);

export function select(actor) {
  canvas.scene.tokens.find((token) => token.actor === actor).object.control();
}

export const selected = () => canvas.tokens.controlled.map((token) => token.actor);

/** Clicks a card's button, once the card is drawn. */
export async function press(message, selector) {
  await ui.chat.updateMessage(message);
  $(`#chat [data-message-id="${message.id}"] ${selector}`).click();
}

/** The token bar and the sheet's two inputs, for health that is a `value` and a `max`. */
export const healthAt = (bar) => ({
  primaryTokenAttribute: bar,
  sheet: [
    { label: "HP", path: `system.${bar}.value` },
    { label: "Max", path: `system.${bar}.max` },
  ],
});
