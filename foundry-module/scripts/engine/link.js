import { parsed } from "../core/json.js";

const ANSWER_MS = 15_000;
const MAX_MESSAGE_BYTES = 1024 * 1024;

export class LinkClosed extends Error {}

export class DaemonError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export class TooLarge extends DaemonError {}

/** One websocket to the daemon. It is never reopened: a new one is made. */
export class Link {
  /** @type {Map<number, { resolve: (reply: Loose) => void, reject: (error: Error) => void, timer: number }>} */
  #waiting = new Map();
  #refs = 0;
  #socket;
  #onClose;
  #greeting;
  closed = false;

  /**
   * @param {string} address @param {object} hello
   * @param {(message: Loose) => void} onMessage For what answers no request.
   * @param {() => void} onClose
   */
  constructor(address, hello, onMessage, onClose) {
    this.#socket = new WebSocket(address);
    this.#onClose = onClose;
    this.#greeting = setTimeout(() => this.close(), ANSWER_MS);
    this.#socket.onopen = () => this.tell(hello);
    this.#socket.onclose = () => this.close();
    this.#socket.onmessage = ({ data }) => {
      clearTimeout(this.#greeting);
      const message = parsed(data);
      // Whatever has answered is not the daemon.
      if (!message) return this.close();
      if (!this.closed && !this.#settle(message)) onMessage(message);
    };
  }

  /** @param {object} message */
  tell(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** @param {object} message @returns {Promise<Loose>} */
  async ask(message) {
    if (this.closed) throw new LinkClosed();
    const sent = { ...message, ref: ++this.#refs };
    if (new Blob([JSON.stringify(sent)]).size > MAX_MESSAGE_BYTES) {
      throw new TooLarge("malformed", "A message may be 1 MB at most.");
    }
    return new Promise((resolve, reject) => {
      // A daemon that has hung is treated as one that has gone.
      const timer = window.setTimeout(() => this.close(), ANSWER_MS);
      this.#waiting.set(sent.ref, { resolve, reject, timer });
      this.tell(sent);
    });
  }

  /** @param {Loose} reply */
  #settle(reply) {
    const waiting = this.#waiting.get(reply.ref);
    if (!waiting) return false;
    this.#waiting.delete(reply.ref);
    clearTimeout(waiting.timer);
    if (reply.type === "error") waiting.reject(new DaemonError(reply.code, reply.message));
    else waiting.resolve(reply);
    return true;
  }

  close() {
    if (this.closed) return;
    this.closed = true;
    clearTimeout(this.#greeting);
    this.#socket.close();
    for (const { reject, timer } of this.#waiting.values()) {
      clearTimeout(timer);
      reject(new LinkClosed());
    }
    this.#onClose();
  }
}
