// Short ways for an adapter to say where its system keeps the scores.
import { SIX_SCORES } from "./adapter.js";

/** @param {(score: string) => string} pathOf @param {string} [suffix] Added to the rules' names. */
export const sixScores = (pathOf, suffix = "") =>
  Object.fromEntries(SIX_SCORES.map((key) => [key + suffix, pathOf(key)]));

/** The six scores and their modifiers, under their usual names. @param {string} group */
export const six = (group, score = "value", modifier = "mod") => ({
  ...sixScores((key) => `system.${group}.${key}.${score}`),
  ...sixScores((key) => `system.${group}.${key}.${modifier}`, "_mod"),
});

/**
 * Scores that a system names in its own way.
 * @param {string} pattern A path, with `*` for the name.
 * @param {Record<string, string>} names By the rules' names.
 */
export const named = (pattern, names, suffix = "") =>
  Object.fromEntries(
    Object.entries(names).map(([ours, theirs]) => [ours + suffix, pattern.replace("*", theirs)]),
  );
