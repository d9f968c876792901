// Writes the module's types and checks from the schema that `wire.py` prints. With --check it only
// says whether they are stale.
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { json } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";
import { format, resolveConfig } from "prettier";

const HEADER = "// Made by `make wire` from the daemon's models. Change those, and not this.\n";
// What a player can write, and so the module must check.
const CHECKED = ["State", "View", "Change"];

const schema = await json(process.stdin);

async function types() {
  const plain = JSON.parse(JSON.stringify(schema), (_key, part) => {
    // The module passes events along, and needs only what they have in common.
    if (part?.discriminator) return { tsType: "Event" };
    if (part?.$ref?.endsWith("/JsonValue")) return { tsType: "Loose" };
    // Each title would become a type of its own.
    for (const note of ["title", "description"])
      if (typeof part?.[note] === "string") delete part[note];
    return part;
  });
  const code = await compile(plain, "Message", { bannerComment: "", maxItems: -1, format: false });
  const bare = code.replace(/^export |\/\*\*.*?\*\/\n/gms, "");
  return `export {};\n\ndeclare global { namespace Wire {\n${bare}} }`;
}

function checks() {
  const names = new Set(CHECKED);
  const text = JSON.stringify;
  const call = (guard, ...parts) => {
    const given = parts.slice(0, parts.findLastIndex((part) => part !== undefined) + 1);
    return `g.${guard}(${given.map(String)})`;
  };

  function check(part) {
    const { $ref, type, anyOf = part.oneOf, properties, required } = part;
    if ($ref) {
      const name = $ref.split("/").at(-1);
      names.add(name);
      return `is${name}`;
    }
    if (anyOf) return call("either", ...anyOf.map(check));
    if ("const" in part || part.enum) return call("oneOf", text(part.enum ?? [part.const]));
    if (properties) {
      const fields = Object.entries(properties).map(([name, field]) => {
        if (!required.includes(name)) return `${name}: ${call("optional", check(field))}`;
        return `${name}: ${check(field)}`;
      });
      const defaults = required.filter((name) => name !== "kind" && "default" in properties[name]);
      const filled = Object.fromEntries(defaults.map((name) => [name, properties[name].default]));
      return call("record", `{${fields}}`, defaults.length ? text(filled) : undefined);
    }
    if (type === "object") return call("mapOf", check(part.additionalProperties));
    if (type === "array") return call("listOf", check(part.items));
    if (type === "string") return call("string", part.maxLength);
    if (type === "integer") return call("whole", part.minimum, part.maximum);
    if (type === "boolean") return "g.boolean";
    if (type === "null") return "g.nothing";
    if (part === true || !Object.keys(part).length) return "g.anything";
    throw new Error(`There is no guard for ${text(part)}. Add one to core/guards.js.`);
  }

  const lines = [];
  // Each check adds the names that it needs, and the loop comes to those too.
  for (const name of names) {
    const exported = CHECKED.includes(name) ? "export " : "";
    lines.push(`${exported}const is${name} = g.later(() => ${check(schema.$defs[name])});`);
  }
  return `import * as g from "./guards.js";\n\n${lines.join("\n")}`;
}

for (const [name, code] of [
  ["protocol.d.ts", await types()],
  ["protocol-checks.js", checks()],
]) {
  const filepath = `foundry-module/scripts/core/${name}`;
  const fresh = await format(HEADER + code, {
    ...(await resolveConfig(filepath)),
    filepath,
    objectWrap: "collapse",
  });
  if (!process.argv.includes("--check")) writeFileSync(filepath, fresh);
  else if (readFileSync(filepath, "utf8") !== fresh) {
    console.error(`${filepath} is stale. Run: make wire`);
    process.exitCode = 1;
  }
}
