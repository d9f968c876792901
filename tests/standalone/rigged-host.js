// Takes the place of host.js in the fault run. Messages go between the link and the real host by way
// of the run's proxy, and the run can silence this tab or fail its next write.
import * as real from "./real-host.js";

const faults = (window.faults = { muted: false, failsWrite: false });

window.BroadcastChannel = class extends BroadcastChannel {
  constructor(name) {
    super(name);
    this.addEventListener("message", (event) => faults.muted && event.stopImmediatePropagation());
  }

  postMessage(news) {
    if (!faults.muted) super.postMessage(news);
  }
};

const { add } = IDBObjectStore.prototype;
IDBObjectStore.prototype.add = function (entry) {
  const request = add.call(this, entry);
  if (faults.failsWrite) this.transaction.abort();
  faults.failsWrite = false;
  return request;
};

export class BrowserHost extends WebSocket {
  #host;
  #hostsEnd;

  constructor(browser) {
    const path = `${new URLSearchParams(location.search).get("tab")}/${foundry.utils.randomID()}`;
    super(`ws://ADDRESS/link/${path}`);
    this.#hostsEnd = new WebSocket(`ws://ADDRESS/host/${path}`);
    this.#hostsEnd.onmessage = ({ data }) => (this.#host ??= this.#start(browser)).send(data);
  }

  #start(browser) {
    return Object.assign(new real.BrowserHost(browser), {
      onclose: () => this.close(),
      // A ping that waited at the proxy would lose this tab the lead, with no fault to blame.
      onmessage: ({ data }) =>
        data === '{"type":"ping"}' ? this.onmessage({ data }) : this.#hostsEnd.send(data),
    });
  }

  send(frame) {
    if (frame === '{"type":"pong"}') this.#host.send(frame);
    else super.send(frame);
  }

  close() {
    super.close();
    this.#hostsEnd.close();
    this.#host?.close();
  }
}
