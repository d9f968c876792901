/** What several systems' models share. */

import { NumberField, SchemaField } from "../fields.js";
import { $ } from "../ui/dom.js";

export const whole = (initial, options) => new NumberField({ initial, integer: true, ...options });

export function sixScores(fields) {
  const keys = ["str", "dex", "con", "int", "wis", "cha"];
  return new SchemaField(Object.fromEntries(keys.map((key) => [key, new SchemaField(fields)])));
}

export function select(actor) {
  canvas.scene.tokens.find((token) => token.actor === actor).object.control();
}

export const selected = () => canvas.tokens.controlled.map((token) => token.actor);

/** Clicks a card's button, once the card is drawn. */
export async function press(message, selector) {
  await ui.chat.updateMessage(message);
  $(`#chat [data-message-id="${message.id}"] ${selector}`).click();
}
