/** What this page was started with, and the means of being strict about everything else. */

export const config = JSON.parse(document.querySelector("#config").textContent);
export const v14 = config.generation >= 14;

// The language, Handlebars and test tools probe any object for these.
const PROBES = new Set(["then", "toJSON", "toHTML", "nodeType", "__esModule"]);

/** Logs as well as throws, so that a `catch` in the module can't hide it. */
export function unmodelled(what) {
  const error = new Error(`The stand-in does not model ${what}`);
  console.error(error.stack);
  throw error;
}

export function deprecated(what) {
  console.error(new Error(`Deprecated in v${config.generation}: ${what}`).stack);
}

function guard(target, describe) {
  return new Proxy(target, {
    get(_, key, receiver) {
      if (typeof key === "symbol" || key in target) return Reflect.get(target, key, receiver);
      if (PROBES.has(key)) return undefined;
      const { name, absent } = describe(receiver);
      return absent.includes(key) ? undefined : unmodelled(`${name}.${key}`);
    },
  });
}

/** Reading a missing property throws, unless Foundry really lacks it too (`absent`). */
export const strict = (name, target, absent = []) => guard(target, () => ({ name, absent }));

/** The same for every instance of a class, which names what it lacks in `static absent`. */
export function strictInstances(cls) {
  const describe = ({ constructor }) => ({
    name: constructor.documentName ?? constructor.name,
    absent: constructor.absent ?? [],
  });
  Object.setPrototypeOf(cls.prototype, guard({}, describe));
}

/** Properties that only one generation has. */
export const onlyV13 = (properties) => (v14 ? {} : properties);
export const onlyV14 = (properties) => (v14 ? properties : {});
