import js from "@eslint/js";
import globals from "globals";

const foundry = [
  "Actor",
  "ActiveEffect",
  "ChatMessage",
  "Combat",
  "CONFIG",
  "CONST",
  "Handlebars",
  "Hooks",
  "Item",
  "PIXI",
  "Roll",
  "RollTable",
  "Scene",
  "canvas",
  "foundry",
  "fromUuid",
  "fromUuidSync",
  "game",
  "libWrapper",
  "ui",
];

export default [
  { ignores: [".cache/", ".venv/", "dist/"] },
  js.configs.recommended,
  {
    languageOptions: {
      globals: {
        ...globals.browser,
        ...Object.fromEntries(foundry.map((name) => [name, "readonly"])),
      },
    },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
