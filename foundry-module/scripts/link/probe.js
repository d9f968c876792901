// Tries an address and a token on a link of their own, so that a wrong one disturbs nothing.
import { helloWith, refusalIn, silenceAt } from "./connection.js";
import { ANSWER_MS, Link } from "./link.js";

/**
 * @typedef {{ address: string, token: string }} Login
 * @param {Login} login
 * @returns {Promise<{ answer: string | null, why: string }>} "welcome", an error's code, or null for silence.
 */
export function probe({ address, token }) {
  return new Promise((resolve) => {
    const link = new Link(
      new WebSocket(address),
      helloWith(token, null),
      ({ type, ...error }) => {
        const refused = type === "error";
        resolve({ answer: refused ? error.code : type, why: refused ? refusalIn(error) : "" });
        link.close();
      },
      () => resolve({ answer: null, why: silenceAt(address).join(" ") }),
      ANSWER_MS,
    );
  });
}
