/** What several systems' models share. */

import { NumberField, SchemaField } from "../fields.js";
import { $, element, markup } from "../ui/dom.js";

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

/** A score's modifier: `lowest`, and 1 more for each of the steps that the score reaches. */
const modifier = (score, lowest, steps) => lowest + steps.filter((step) => score >= step).length;

/** The table of Basic D&D, from -3 to 3. */
export const basicModifier = (score) => modifier(score, -3, [4, 6, 9, 13, 16, 18]);

/** The table of the Without Number games, from -2 to 2. */
export const narrowModifier = (score) => modifier(score, -2, [4, 8, 14, 18]);

/**
 * For a system whose card has a button that gives its amount to `apply`, for each selected token.
 * @param {(actor: Actor, amount: number) => Promise<unknown>} apply
 */
export const damageCard = (apply) => ({
  addButton(message, html) {
    const amount = message.getFlag(game.system.id, "amount");
    if (amount === undefined) return;
    const button = element(markup`<button type="button" class="apply">Apply ${amount}</button>`);
    button.addEventListener("click", async () => {
      for (const actor of selected()) await apply(actor, amount);
    });
    html.append(button);
  },
  async use(actor, amount, content = "") {
    const flags = { [game.system.id]: { amount: Number(amount) } };
    select(actor);
    await press(await ChatMessage.create({ flags, content }), ".apply");
  },
});

/** The item that a card is rolled for, if its details name an `attacker` token and its `weapon`. */
export const weaponOf = ({ attacker, weapon }) =>
  weapon && canvas.scene.tokens.getName(attacker).actor.items.getName(weapon);
