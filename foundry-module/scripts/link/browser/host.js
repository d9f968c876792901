// The engine's host in this browser. To a link it is a websocket with a daemon at the other end.
import { t } from "../../core/i18n.js";
import { causeOf } from "../../core/notices.js";
import { LinkClosed } from "../link.js";
import { Lease } from "./lease.js";
import { Python } from "./python.js";
import { Store } from "./store.js";

/** @import { Socket } from "../link.js" */

/** @implements {Socket} */
export class BrowserHost {
  /** @type {number} */
  readyState = WebSocket.OPEN;
  onopen = () => {};
  /** @type {(event: { data: string }) => void} */
  onmessage = () => {};
  /** @type {(event: { reason: string }) => void} */
  onclose = () => {};
  #browser;
  #python = Python.running();
  /** @type {Store | undefined} */
  #store;
  /** @type {Lease | undefined} */
  #lease;
  #offer = () => {};
  /** Messages are handled one at a time, so each sees the last one's entry. */
  #queue = Promise.resolve();
  #leave = () => this.close();

  /** @param {string} browser This browser's id, which stands in for a daemon's. */
  constructor(browser) {
    this.#browser = browser;
    this.#python.onFault = (fault) => this.#fail(fault);
    addEventListener("pagehide", this.#leave);
    this.#inTurn(async () => this.onopen());
  }

  /** @param {string} frame */
  send(frame) {
    const { type, ref, world } = JSON.parse(frame);
    if (type === "pong") this.#lease?.answer();
    else if (type === "hello") this.#inTurn(() => this.#greet(`${world.id}/${world.key}`));
    else this.#inTurn(() => this.#answer(frame, type, ref));
  }

  close() {
    this.#end("");
  }

  get #closed() {
    return this.readyState === WebSocket.CLOSED;
  }

  /** @param {string} world */
  async #greet(world) {
    const store = (this.#store = await Store.open(world, this.#leave));
    if (this.#closed) return store.close();
    let leads = false;
    // Reading a long journal takes seconds, and until it is read there is no leader to answer.
    const asked = () =>
      leads ? this.#deliver(JSON.stringify({ type: "ping" })) : this.#lease?.answer();
    /** @param {string[] | null} entries */
    const lead = async (entries) => {
      this.#deliver(await this.#call("lead", entries));
      leads = true;
    };
    this.#lease = new Lease(world, store, { asked, lost: this.#leave });
    // Finding that the last holder has gone takes seconds, which pass while Python starts.
    this.#lease.take(new Promise((offer) => (this.#offer = offer))).then(
      (entries) => this.#inTurn(() => lead(entries)),
      (error) => this.#fail(error),
    );
    await this.#call("open", world);
    this.#deliver(await this.#call("welcome", this.#browser));
  }

  /** @param {string} frame @param {string} type @param {number} [ref] */
  async #answer(frame, type, ref) {
    const [reply, entry] = await this.#call("receive", frame);
    if (entry && !this.#closed) {
      try {
        // Dice must be on disk before they are used. A lost `done` only repeats what is safe to repeat.
        await this.#lease?.append(entry, reply ? "strict" : "relaxed");
      } catch (error) {
        const refusal = { type: "error", ref, code: "journal", message: storageFault(error) };
        return this.#deliver(JSON.stringify(refusal));
      }
    } else if (reply) {
      // As with a daemon, a tab that has lost the lead gets no answer of any kind.
      await this.#lease?.check();
    }
    if (reply) this.#deliver(reply);
    if (entry) await this.#call("remember", entry);
    if (type === "rules" && JSON.parse(reply).type === "rules_set") this.#offer();
  }

  /** The worker may already be serving the next link. @type {Python["call"]} */
  async #call(method, argument) {
    if (this.#closed) throw new LinkClosed();
    return this.#python.call(method, argument);
  }

  /** @param {string} data */
  #deliver(data) {
    if (!this.#closed) this.onmessage({ data });
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    this.#queue = this.#queue.then(work).catch((error) => this.#fail(error));
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#end(error instanceof DOMException ? storageFault(error) : causeOf(error));
  }

  /** @param {string} reason */
  #end(reason) {
    if (this.#closed) return;
    this.readyState = WebSocket.CLOSED;
    removeEventListener("pagehide", this.#leave);
    this.#lease?.close();
    this.#store?.close();
    this.onclose({ reason });
  }
}

/** @param {Loose} error */
function storageFault({ name, message }) {
  if (name === "QuotaExceededError") return t("standalone.storageFull");
  if (name === "VersionError") return t("standalone.storageNewer");
  return t("standalone.storageFault", { cause: message || name });
}
