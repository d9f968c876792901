// The module's layers, from the bottom up. A file may import from its own layer and those before it.
const LAYERS = [
  "core/",
  "sheets/",
  "systems/",
  "turns/",
  "actors/",
  "link/",
  "forms/",
  "cards/",
  "tables/",
  "leader/",
  "self-test/",
  "ui/",
  "api[.]js$",
  "main[.]js$",
].map((layer) => `^foundry-module/scripts/${layer}`);

export default {
  forbidden: [
    { name: "no-cycles", from: {}, to: { circular: true } },
    { name: "no-missing-files", from: {}, to: { couldNotResolve: true } },
    { name: "not-in-a-layer", from: { pathNot: LAYERS }, to: {} },
    ...LAYERS.map((layer, index) => ({
      name: "imports-a-higher-layer",
      from: { path: layer },
      to: { pathNot: LAYERS.slice(0, index + 1) },
    })),
  ].map((rule) => ({ ...rule, severity: "error" })),
};
