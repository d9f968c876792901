// What the module relies on in a state, an inbox entry and a click. The engine checks the rest.
import { FORMAT } from "../core/settings.js";
import {
  boolean,
  checked,
  either,
  listOf,
  mapOf,
  oneOf,
  optional,
  record,
  string,
  whole,
} from "../core/guards.js";

const id = string(400);
const health = whole(-1_000_000, 1_000_000);
const amount = whole(0, 9999);
const value = either(boolean, Number.isFinite, string(20_000), listOf(whole()));

/** @type {import("../core/guards.js").Shape} */
const text = (given) => record({ key: id, values: mapOf(either(whole(), string(), text)) })(given);

const line = record({ text, countdown: boolean });

const blank = record({
  name: id,
  kind: oneOf(["number", "tick", "choice", "lines", "dice"]),
  label: text,
  default: optional(value),
  low: whole(),
  high: whole(),
  dice: whole(),
  choices: listOf(record({ value: id, label: text })),
});

const effect = record({
  id,
  name: text,
  reminder: text,
  icon: id,
  status: optional(id),
  score: optional(id),
  change: whole(),
  removable: boolean,
  link: optional(id),
  counter: optional(id),
});

const help = record({
  ways: listOf(record({ explain: text, bonus: listOf(listOf(id)), odds: mapOf(string()) })),
  derived: mapOf(record({ source: id, values: mapOf(whole()) })),
  tried: listOf(id),
});

const offer = record({
  action: id,
  on_card: boolean,
  note: optional(text),
  blocked: optional(text),
  defaults: mapOf(value),
  help: optional(help),
});

export const isState = checked(
  record({
    format: whole(1, FORMAT),
    world: id,
    uuid: id,
    revision: id,
    turn: whole(0),
    had_turn: optional(boolean),
    played_to: optional(whole(0)),
    retry: optional(id),
    ruleset: optional(id),
    stamp: id,
    card: optional(id),
    undo: optional(
      record({
        revision: id,
        kind: id,
        amount: optional(whole()),
        action: optional(id),
        meant: optional(amount),
        typed: optional(health),
      }),
    ),
    figure: record({
      hp: health,
      condition: oneOf(["up", "unconscious", "dying", "stable", "dead"]),
      injuries: listOf(string()),
      losses: listOf(record({ score: id, amount })),
      notes: mapOf(record({})),
    }),
    question: optional(
      record({
        question: record({
          to: oneOf(["gm", "owner", "helper"]),
          prompt: text,
          blanks: listOf(blank),
        }),
        event: record({ id, kind: id, turn: whole(0) }),
        helper: optional(id),
      }),
    ),
    view: record({
      standing: listOf(line),
      effects: listOf(effect),
      offers: listOf(offer),
      ticking: boolean,
      in_danger: boolean,
      own_turn: optional(boolean),
      counters: optional(mapOf(whole())),
      countdown: optional(record({ text, short: string(12), turns: optional(whole()) })),
      basis: optional(mapOf(whole())),
    }),
  }),
);

export const isEntry = checked(
  record({
    format: oneOf([FORMAT]),
    world: id,
    uuid: id,
    order: whole(0, 10 ** 15),
    turn: whole(),
    hadTurn: optional(boolean),
    before: health,
    revision: optional(id),
    change: (change) =>
      either(
        record({ kind: oneOf(["wound", "healing"]), amount }),
        record({ kind: oneOf(["other"]), amount: health }),
        record({ kind: oneOf(["lift"]), effect: id }),
        record({ kind: oneOf(["stabilised"]) }),
      )(change) && JSON.stringify(change).length < 2000,
  }),
);

const aim = {
  uuid: optional(id),
  revision: optional(id),
  values: optional(mapOf(value)),
};

export const isClick = checked(
  record({
    ...aim,
    kind: id,
    turn: whole(),
    action: optional(id),
    helper: optional(id),
    figures: optional(listOf(record({ ...aim, entries: optional(listOf(id)) }))),
  }),
);
