"""Each way that one thing can turn out for a figure, remembered from one event to the next."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from hashlib import blake2b
from typing import Any, NamedTuple

from bleedout.model.base import MAX_COUNT, MAX_DAYS
from bleedout.model.data import from_json, to_json
from bleedout.model.dice import Source
from bleedout.model.figure import Blow, Figure, Helper
from bleedout.model.questions import Question, Refusal, Unanswered
from bleedout.model.table import Table
from bleedout.rules.chance import NO_DICE, Budget, TooManyOutcomes, branches
from bleedout.rules.forks import Branches, results_of
from bleedout.rules.moment import Moment
from bleedout.rules.ruleset import AnyRuleset, Ruleset

# The most steps in one count. A step is one play, and a card can wait for this many.
MOST_STEPS = 2_000
# A window or a command can wait longer, and says so by giving a limit for all its counts.
MOST_STEPS_OFF_A_CARD = 6_000
# A play costs one step more for each of these that the figure's state takes.
BYTES_A_STEP = 2_000
# The number of every turn after the present one. No real turn or count comes near it.
LATER = 987_654_321
MOST_BYTES_REMEMBERED = 16_000_000
# Roughly what one remembered outcome takes, besides its figure.
ENTRY_BYTES = 500
CHANCE_BYTES = 250


class Position(NamedTuple):
    """A figure at one point in a fight."""

    # As JSON, so that it can be a key.
    figure: bytes
    turn: int
    had_turn: bool
    dead: bool


class Outcome(NamedTuple):
    position: Position
    dose_spent: bool


@dataclass(frozen=True)
class OwnTurn:
    """The figure's own turn alone."""


@dataclass(frozen=True)
class EndTurn:
    """The figure's own turn, if it is still to come, and the end of the turn."""


@dataclass(frozen=True)
class Act:
    name: str
    values: tuple[tuple[str, Any], ...]
    # As JSON.
    helper: bytes | None = None


Move = Blow | OwnTurn | EndTurn | Act
LONG_WAIT = Act("wait", (("minutes", 0), ("hours", 0), ("days", MAX_DAYS)))


class _Memory:
    """Whole entries only, so that threads can share it. When it is full it starts again."""

    def __init__(self) -> None:
        self.entries: dict[object, Any] = {}
        self._bytes = 0

    def keep(self, key: object, entry: object, size: int) -> None:
        if self._bytes + size > MOST_BYTES_REMEMBERED:
            self.entries, self._bytes = {}, 0
        self.entries[key] = entry
        self._bytes += size


MEMORY = _Memory()


class Moves:
    """Plays moves on copies of one figure, for one count."""

    def __init__(self, rules: AnyRuleset, work: Budget | None = None) -> None:
        self._rules, self._work = rules, work or Budget(MAX_COUNT)
        self._most = MOST_STEPS_OFF_A_CARD if work else MOST_STEPS
        # A remembered move is charged as if it were played, so asking again gets no further.
        self._budget = Budget(self._most)
        moment = rules.moment
        # The figure's own health and counters are the true ones, and the sheet's would only vary.
        counters = dict.fromkeys(moment.sheet.counters, 0)
        alike = {"name": "", "hp": 0, "counters": counters, "scores": rules.scores}
        self._sheet = moment.sheet.model_copy(update=alike)
        self._losses = rules.figure.losses
        setting = to_json([self._sheet, self._losses, rules.options])
        self._setting = (type(rules), blake2b(setting).digest(), _digest(rules.tables))
        self.start = _in_this_turn(rules.copy())

    def counted(self, question: Hashable) -> Fraction | None:
        """What an earlier count found."""
        chance: Fraction | None = MEMORY.entries.get((self._setting, self._most, question))
        return chance

    def remember(self, question: Hashable, chance: Fraction) -> None:
        size = 2 * ENTRY_BYTES + len(self.start.figure)
        MEMORY.keep((self._setting, self._most, question), chance, size)

    def plain_clock(self, position: Position) -> tuple[int, list[Position]] | None:
        """The turns left on it, and the figure with one turn left and with two."""
        if type(self._rules).plain_clock is Ruleset.plain_clock:
            return None
        self._work.spend()
        rules = self._at(position, from_json(Figure, position.figure), NO_DICE)
        if not (turns := rules.plain_clock()):
            return None
        short = []
        for left in (1, 2):
            rules.wind_to(left)
            short.append(_position(rules, position.turn, position.had_turn))
        return turns, short

    def after(self, position: Position, move: Move) -> Branches[Outcome] | Refusal:
        found: Branches[Outcome] | Refusal = self._recall(position, move)
        return found

    def ticking(self, position: Position) -> bool:
        found = self._recall(position, None)
        return not isinstance(found, Refusal) and True in found

    def next_turn(self, position: Position) -> Position:
        """For a figure to whom the end of a turn means nothing."""
        return _in_next_turn(self._at(position, from_json(Figure, position.figure), NO_DICE))

    def _recall(self, position: Position, move: Move | None) -> Any:
        self._work.spend()
        key = (self._setting, position, move)
        entry = MEMORY.entries.get(key)
        # What was too large for a card may not be for this count.
        if entry is None or (entry[0] is None and entry[1] <= self._most):
            found, cost, jobs = entry = self._count(position, move)
            ways = [*results_of(found)] if isinstance(found, dict) else []
            figures = (1 + len(set(ways))) * (ENTRY_BYTES + len(position.figure))
            MEMORY.keep(key, entry, figures + len(ways) * CHANCE_BYTES)
            self._work.spend(cost)
            self._work.spend_once(jobs)
        found, cost, jobs = entry
        self._budget.spend(cost)
        self._budget.spend_once(jobs)
        if isinstance(found, Question):
            raise Unanswered(found)
        return found

    def _count(self, position: Position, move: Move | None) -> tuple[Any, int, dict[Hashable, int]]:
        """The outcomes, or what stopped them, the cost, and the jobs that other moves share."""
        figure = from_json(Figure, position.figure)
        helper = from_json(Helper, move.helper) if isinstance(move, Act) and move.helper else None
        weight = 1 + len(position.figure) // BYTES_A_STEP
        budget = Budget(allowed := self._most // weight)

        def play(source: Source) -> Outcome | bool:
            rules = self._at(position, replace(figure), source, helper)
            return rules.view().ticking if move is None else _play(rules, move)

        found: object
        try:
            found = branches(play, budget=budget)
        except Refusal as refusal:
            found = refusal.with_traceback(None)
        except Unanswered as stop:
            found = stop.question
        except TooManyOutcomes:
            return None, self._most + 1, {}
        return found, (allowed - budget.left - sum(budget.paid.values())) * weight, budget.paid

    def _at(
        self, position: Position, figure: Figure, source: Source, helper: Helper | None = None
    ) -> AnyRuleset:
        # What an ally has left isn't followed, so it would never run out.
        helper = helper and helper.model_copy(update={"counters": {}})
        moment = Moment(figure, self._sheet, position.turn, source, helper)
        moment.had_turn, moment.shown_losses = position.had_turn, self._losses
        return type(self._rules)(moment, self._rules.options, self._rules.tables)


def _digest(tables: Mapping[str, Table]) -> bytes:
    """Every card needs it. The entry keeps the tables alive, so their ids stay theirs."""
    key = tuple((name, id(table)) for name, table in tables.items())
    if (entry := MEMORY.entries.get(key)) is None:
        written = to_json(kept := dict(tables))
        MEMORY.keep(key, entry := (blake2b(written).digest(), kept), len(written))
    digest: bytes = entry[0]
    return digest


def _play(rules: AnyRuleset, move: Move) -> Outcome:
    moment = rules.moment
    match move:
        case OwnTurn():
            rules.own_turn()
            moment.had_turn = True
        case EndTurn():
            if not moment.had_turn:
                rules.own_turn()
                moment.had_turn = True
            # What may raise the dead as the round ends is too late.
            if rules.figure.condition != "dead":
                rules.end_turn()
            return Outcome(_in_next_turn(rules), False)
        case Act():
            rules.act(move.name, dict(move.values))
        case Blow():
            rules.wound(move)
    return Outcome(_position(rules, moment.turn, moment.had_turn), moment.dose_spent)


def _position(rules: AnyRuleset, turn: int, had_turn: bool) -> Position:
    rules.forget_words()
    figure = rules.settled()
    figure.notes = {id: notes for id, notes in figure.notes.items() if id == rules.id}
    figure.ruled_by = ()
    return Position(to_json(figure), turn, had_turn, figure.condition == "dead")


def _in_this_turn(rules: AnyRuleset) -> Position:
    """Where it can, it numbers this turn as the later ones, so that one count serves for all."""
    turn, had_turn = rules.moment.turn, rules.moment.had_turn
    if rules.turn_notes is None:
        return _position(rules, turn, had_turn)
    other = rules.copy()
    for name in rules.turn_notes:
        if type(noted := getattr(other.notes, name)) is int:
            setattr(other.notes, name, LATER if noted == turn else LATER - 1)
    position = _position(other, LATER, had_turn)
    # Some other note, such as a table's status, may name this turn too.
    named = re.search(rb"\b%d\b" % turn, to_json(other.figure.notes))
    return _position(rules, turn, had_turn) if named else position


def _in_next_turn(rules: AnyRuleset) -> Position:
    """Where it can, it gives every later turn the same number, so that a loop can be seen."""
    blank = rules.notes_type()
    for name in rules.turn_notes or ():
        setattr(rules.notes, name, getattr(blank, name))
    if rules.turn_notes is None and rules.notes != blank:
        return _position(rules, rules.moment.turn + 1, False)
    position = _position(rules, LATER, False)
    # What was noted in the turn just ended, such as a table's status, is now in the past.
    return position._replace(figure=position.figure.replace(b"%d" % LATER, b"%d" % (LATER - 1)))
