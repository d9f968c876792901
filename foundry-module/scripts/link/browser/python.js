// The tab's worker. It takes seconds to start, so it outlives a link, and is replaced only if it fails.
import { t } from "../../core/i18n.js";
import { ANSWER_MS, START_MS } from "../link.js";

export class Python {
  /** @type {Python | null} */
  static #running = null;
  /** The calls that are under way, which the worker answers in order. @type {{ resolve: (value: Loose) => void, reject: (error: Error) => void, timer: number }[]} */
  #calls = [];
  #patience = START_MS;
  #worker;
  /** @type {(fault: Error) => void} */
  onFault = () => {};

  static running() {
    return (Python.#running ??= new Python());
  }

  constructor() {
    // A worker's own script must come from the page's origin, and the module may not.
    const source = `import ${JSON.stringify(new URL("worker.js", import.meta.url))};`;
    const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    this.#worker = new Worker(script, { type: "module", name: "Bleedout" });
    this.#worker.onerror = ({ message }) => this.#fail(message || t("standalone.noScript"));
    this.#worker.onmessage = ({ data }) => {
      if ("fault" in data) return this.#fail(data.fault);
      const call = this.#calls.shift();
      clearTimeout(call?.timer);
      call?.resolve(data.value);
      this.#patience = ANSWER_MS;
    };
  }

  /** @param {"open" | "welcome" | "lead" | "receive" | "remember"} method @param {unknown} argument @returns {Promise<Loose>} */
  call(method, argument) {
    return new Promise((resolve, reject) => {
      // A page isn't told when its worker is killed.
      const timer = window.setTimeout(() => this.#fail(t("standalone.silent")), this.#patience);
      this.#calls.push({ resolve, reject, timer });
      this.#worker.postMessage([method, argument]);
    });
  }

  /** @param {string} cause */
  #fail(cause) {
    if (Python.#running === this) Python.#running = null;
    this.#worker.terminate();
    const fault = new Error(t("standalone.engineFault", { cause }));
    this.onFault(fault);
    for (const { reject, timer } of this.#calls.splice(0)) {
      clearTimeout(timer);
      reject(fault);
    }
  }
}
