/** The libWrapper module: wraps a method or a getter named by a path from the global object. */

import { strict } from "./strict.js";

const registered = new Set();

function descriptorOf(object, key) {
  if (!object) return undefined;
  return (
    Object.getOwnPropertyDescriptor(object, key) ?? descriptorOf(Object.getPrototypeOf(object), key)
  );
}

function wrap(original, wrapper, type) {
  if (type === "OVERRIDE") return wrapper;
  return function (...args) {
    let chained = false;
    const wrapped = (...passed) => {
      chained = true;
      return original.apply(this, passed);
    };
    const check = (result) => {
      if (type === "WRAPPER" && !chained) console.error("libWrapper: a WRAPPER did not chain");
      return result;
    };
    const result = wrapper.call(this, wrapped, ...args);
    return result instanceof Promise ? result.then(check) : check(result);
  };
}

function register(packageId, target, wrapper, type = "MIXED") {
  if (!game.modules.has(packageId)) throw new Error(`libWrapper: no package "${packageId}"`);
  if (!["WRAPPER", "MIXED", "OVERRIDE"].includes(type)) throw new Error(`libWrapper: bad ${type}`);
  if (registered.has(target)) throw new Error(`libWrapper: "${target}" is already wrapped`);
  const path = target.match(/[^.[\]"']+/g);
  const key = path.pop();
  const holder = path.reduce((object, step) => object?.[step], globalThis);
  const descriptor = descriptorOf(holder, key);
  if (!descriptor) throw new Error(`libWrapper: "${target}" does not exist`);
  const slot = descriptor.get ? "get" : "value";
  const replacement = wrap(descriptor[slot], wrapper, type);
  Object.defineProperty(holder, key, { ...descriptor, [slot]: replacement });
  return registered.add(target).size;
}

export const libWrapper = strict("libWrapper", {
  register,
  WRAPPER: "WRAPPER",
  MIXED: "MIXED",
  OVERRIDE: "OVERRIDE",
});
