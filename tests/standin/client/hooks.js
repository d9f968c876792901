import { deprecated, strict } from "./strict.js";

const listeners = new Map();
let nextId = 1;

function on(name, callback, { once = false } = {}) {
  if (name === "renderChatMessage") deprecated("the renderChatMessage hook");
  listeners.set(name, [
    ...(listeners.get(name) ?? []),
    { hook: name, id: nextId, fn: callback, once },
  ]);
  return nextId++;
}

function off(name, which) {
  const keep = ({ id, fn }) => id !== which && fn !== which;
  listeners.set(name, (listeners.get(name) ?? []).filter(keep));
}

/** A listener is never awaited, and one that throws stops nothing. */
function run(name, listener, args) {
  if (listener.once) off(name, listener.id);
  try {
    return listener.fn(...args);
  } catch (error) {
    console.error(`Error in a ${name} hook: ${error?.stack ?? error}`);
  }
}

export const Hooks = strict("Hooks", {
  on,
  off,
  get events() {
    return Object.fromEntries(listeners);
  },
  once: (name, callback) => on(name, callback, { once: true }),
  call: (name, ...args) =>
    (listeners.get(name) ?? []).every((listener) => run(name, listener, args) !== false),
  callAll(name, ...args) {
    for (const listener of listeners.get(name) ?? []) run(name, listener, args);
    return true;
  },
});
