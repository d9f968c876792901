"""The least chance of reaching one state, in a chain of chances and choices that may loop."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from bleedout.rules.chance import Budget

State = TypeVar("State", bound=Hashable)
# The chance of each next state, by its number.
Row = dict[int, Fraction]
TARGET = -1


def least_chances(
    start: State,
    target: State,
    choices: Callable[[State], Iterable[Mapping[State, Fraction]]],
    budget: Budget,
) -> dict[State, Fraction]:
    """From `start`, and from each state that had to be counted on the way.

    `choices` gives the ways on from a state, and at least one. An empty one ends the chain.
    A later choice is taken only where it is strictly better than the first, so no one can stay
    safe by choosing to go round in a circle.
    """
    numbers, states = _explore(start, target, choices)
    chosen, chances = [rows[0] for rows in states], {TARGET: Fraction(1)}
    if all(each < state for state, rows in enumerate(states) for row in rows for each in row):
        _improve(chosen, states, chances)
    else:
        while _improve(chosen, states, chances := _solve(chosen, budget)):
            pass
    return {state: chances[number] for state, number in numbers.items()}


def _explore(
    start: State, target: State, choices: Callable[[State], Iterable[Mapping[State, Fraction]]]
) -> tuple[dict[State, int], list[list[Row]]]:
    """Each state's number and choices. But for loops, it comes after all that it leads to."""
    found: dict[State, list[Mapping[State, Fraction]]] = {target: []}
    numbers, safe = {target: TARGET}, set[State]()

    def visit(state: State) -> Iterator[State]:
        found[state] = []
        for way in choices(state):
            yield from (each for each in way if each not in found)
            # Nothing can better a way that is sure, so the rest aren't played.
            if safe.issuperset(way):
                safe.add(state)
                found[state] = [{}]
                break
            found[state].append(way)
        numbers[state] = len(numbers) - 1

    stack = [] if start == target else [visit(start)]
    while stack:
        for state in stack[-1]:
            stack.append(visit(state))
            break
        else:
            stack.pop()
    return numbers, [
        [{numbers[each]: chance for each, chance in way.items()} for way in found[state]]
        for state in numbers
        if state != target
    ]


def _solve(rows: Sequence[Row], budget: Budget) -> Row:
    """Gaussian elimination: each row is rewritten to name only the target and later states."""
    reduced: list[Row] = []
    for state, row in enumerate(map(dict, rows)):
        while earlier := [each for each in row if TARGET < each < state]:
            weight = row.pop(via := min(earlier))
            budget.spend((1 + len(reduced[via])) * (1 + weight.denominator.bit_length() // 256))
            for each, chance in reduced[via].items():
                row[each] = row.get(each, 0) + weight * chance
        # A state that only returns to itself is left with an empty row, so nothing divides by 0.
        if stays := row.pop(state, 0):
            row = {each: chance / (1 - stays) for each, chance in row.items()}
        reduced.append(row)
    chances = {TARGET: Fraction(1)}
    for state in reversed(range(len(reduced))):
        chances[state] = _expected(reduced[state], chances)
    return chances


def _improve(chosen: list[Row], states: Sequence[Sequence[Row]], chances: Row) -> bool:
    """Take every better choice. Each gain is passed on at once, so one pass does for no loops."""
    improved = False
    for state, rows in enumerate(states):
        chances[state] = _expected(chosen[state], chances)
        for row in rows:
            if row is not chosen[state] and (chance := _expected(row, chances)) < chances[state]:
                chosen[state], chances[state], improved = row, chance, True
    return improved


def _expected(row: Row, chances: Row) -> Fraction:
    return sum((chance * chances[each] for each, chance in row.items()), Fraction())
