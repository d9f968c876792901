// Clicks travel to the leader over Foundry's socket, whose sender id the server vouches for.
import { t } from "../core/i18n.js";
import { MODULE } from "../core/module.js";
import { notify } from "../core/notices.js";
import { presentTurn } from "../turns/clock.js";
import { connection } from "./connection.js";

const CHANNEL = `module.${MODULE}`;
const HEARD_MS = 3000;
const ANSWERED_MS = 20_000;

/** @type {Map<string, { resolve: (reply: Reply) => void, timer: number }>} */
const waiting = new Map();

export function listenForClicks() {
  game.socket.on(CHANNEL, (/** @type {Loose} */ message, /** @type {string} */ senderId) => {
    const sender = game.users.get(senderId);
    if (!sender || typeof message?.nonce !== "string") return;
    if (message.type === "click") hear(message, sender);
    else if (sender.isGM && message.type === "heard")
      allow(message.nonce, ANSWERED_MS, "interrupted");
    else if (sender.isGM && message.type === "reply") settle(message.nonce, message.reply);
  });
}

/** @param {{ nonce: string, click: Click }} message @param {User} sender */
async function hear({ nonce, click }, sender) {
  connection.hurry();
  if (!connection.leader) return;
  /** @param {object} message */
  const tell = (message) =>
    game.socket.emit(CHANNEL, { nonce, ...message }, { recipients: [sender.id] });
  tell({ type: "heard" });
  tell({ type: "reply", reply: await connection.leader.take(click, sender) });
}

/** @param {Omit<Click, "turn"> & { turn?: number }} request @returns {Promise<Reply>} */
export async function send(request) {
  const click = { turn: presentTurn(), ...request };
  // The socket has no echo, so the leader's own clicks go straight in.
  if (connection.leader) return connection.leader.take(click, game.user);
  if (!game.users.activeGM) return { ok: false, message: t("refused.noLeader") };
  const nonce = foundry.utils.randomID();
  return new Promise((resolve) => {
    waiting.set(nonce, { resolve, timer: 0 });
    allow(nonce, HEARD_MS, "noLeader");
    game.socket.emit(CHANNEL, { type: "click", nonce, click });
  });
}

/** Send a click, and show whatever the leader has to say. @param {Parameters<typeof send>[0]} request */
export async function sendAndTell(request) {
  const reply = await send(request);
  if (reply.message) notify(reply.ok ? "info" : "warn", reply.message);
  return reply;
}

/** @param {string} nonce @param {number} ms @param {string} otherwise */
function allow(nonce, ms, otherwise) {
  const click = waiting.get(nonce);
  if (!click) return;
  clearTimeout(click.timer);
  click.timer = window.setTimeout(
    () => settle(nonce, { ok: false, message: t(`refused.${otherwise}`) }),
    ms,
  );
}

/** @param {string} nonce @param {Reply} reply */
function settle(nonce, reply) {
  clearTimeout(waiting.get(nonce)?.timer);
  waiting.get(nonce)?.resolve(reply);
  waiting.delete(nonce);
}
