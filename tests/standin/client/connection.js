/** The websocket to the stand-in's server, and `game.socket` on top of it. */

import { strict, unmodelled } from "./strict.js";

const requests = new Map();
const listeners = new Map();
const backlog = [];
let nextRequest = 1;
let handle = (message) => backlog.push(message);
let wire;

const send = (message) => wire.send(JSON.stringify(message));

/** Resolves to the world. Later messages wait until `listen` is called. */
export function connect() {
  wire = new WebSocket(`${location.origin.replace("http", "ws")}/socket${location.search}`);
  return new Promise((resolve, reject) => {
    wire.onerror = () => reject(new Error("The stand-in's server can't be reached"));
    wire.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.kind === "world") resolve(message);
      else handle(message);
    };
  });
}

export function listen({ change, presence }) {
  const handlers = {
    presence,
    change(message) {
      const documents = change(message);
      requests.get(message.request)?.resolve(documents);
    },
    refused({ request, text }) {
      ui.notifications.error(text);
      requests.get(request).reject(new Error(text));
    },
    emit({ name, data, userId }) {
      for (const listener of listeners.get(name) ?? []) listener(data, userId);
    },
    ping: ({ count }) => send({ kind: "pong", count }),
  };
  handle = (message) => handlers[message.kind](message);
  backlog.splice(0).forEach(handle);
}

/** Resolves to the documents written, once this client has applied the change. */
export function request(write) {
  const id = nextRequest++;
  send({ kind: "write", request: id, write });
  const answer = new Promise((resolve, reject) => requests.set(id, { resolve, reject }));
  return answer.finally(() => requests.delete(id));
}

export const socket = strict("game.socket", {
  get connected() {
    return wire.readyState === WebSocket.OPEN;
  },
  on(name, listener) {
    listeners.set(name, [...(listeners.get(name) ?? []), listener]);
  },
  off(name, listener) {
    const others = (listeners.get(name) ?? []).filter((each) => listener && each !== listener);
    listeners.set(name, others);
  },
  emit(name, data, options = {}) {
    if (!name.startsWith("module.")) unmodelled(`the socket event "${name}"`);
    if (typeof options === "function") unmodelled("socket acknowledgements");
    send({ kind: "emit", name, data, recipients: options.recipients });
  },
});
