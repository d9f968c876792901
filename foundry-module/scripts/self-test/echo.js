// Only another client can say whom the server named as a message's sender.
import { MODULE } from "../core/module.js";
import { until } from "./expect.js";

const CHANNEL = `module.${MODULE}`;
/** @type {string | undefined} */
let named;

export function answerEchoes() {
  game.socket.on(CHANNEL, (/** @type {Loose} */ message, /** @type {string} */ senderId) => {
    if (message?.type === "echoed") named = String(message.senderId);
    if (message?.type === "echo" && game.users.get(senderId)?.isGM) {
      game.socket.emit(CHANNEL, { type: "echoed", senderId }, { recipients: [senderId] });
    }
  });
}

export async function senderAsOthersSeeIt() {
  named = undefined;
  game.socket.emit(CHANNEL, { type: "echo" });
  await until(() => named);
  return named;
}
