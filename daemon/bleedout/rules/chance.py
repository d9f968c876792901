"""Exact chances: of dice totals, and of whatever a rule does with its dice."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import TypeVar

from bleedout.model.base import Value
from bleedout.model.cards import Roll, Text
from bleedout.model.dice import Source
from bleedout.model.questions import Person

T = TypeVar("T", bound=Hashable)


class TooManyOutcomes(Exception):
    def __init__(self) -> None:
        super().__init__("This rule can go too many ways to count them exactly.")


class Budget:
    """A limit on work. It counts steps, not seconds, so every machine gives the same answer."""

    def __init__(self, steps: int = 5_000) -> None:
        self.left = steps

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooManyOutcomes


def _never(sides: int) -> int:
    raise RuntimeError("Rules that are only being looked at must not roll.")


NO_DICE = Source(_never)


@lru_cache(maxsize=128)
def totals(count: int, sides: int) -> dict[int, Fraction]:
    # Imported late: it would be a third of the daemon's start-up.
    import icepool

    pool = count @ icepool.d(sides)
    return {total: Fraction(ways, pool.denominator()) for total, ways in pool.items()}


@lru_cache(maxsize=512)
def at_most(count: int, sides: int, target: int) -> Fraction:
    return sum((p for total, p in totals(count, sides).items() if total <= target), Fraction())


def outcomes(
    play: Callable[[Source], T],
    earlier: Iterable[Roll] = (),
    answers: Mapping[str, Value] | None = None,
    budget: Budget | None = None,
) -> dict[T, Fraction]:
    """Each result that `play` can give, with its chance.

    `play` is called once for each total of each roll, so it must start afresh each time, and
    must decide by totals and not by single faces. The `earlier` rolls keep their faces.
    Whatever it raises passes through, `Unanswered` too.
    """
    budget, earlier = budget or Budget(), tuple(earlier)
    results: dict[T, Fraction] = defaultdict(Fraction)
    paths: list[tuple[int, ...]] = [()]
    while paths:
        budget.spend()
        source = Replay(paths.pop(), paths, budget, earlier, answers)
        result = play(source)
        results[result] += prod(source.chances)
    return dict(results)


class Replay(Source):
    """Makes the given picks, then the first of each. Those that it passes over go into `paths`."""

    def __init__(
        self,
        given: tuple[int, ...],
        paths: list[tuple[int, ...]],
        budget: Budget,
        earlier: Iterable[Roll],
        answers: Mapping[str, Value] | None,
    ) -> None:
        super().__init__(lambda sides: 1, earlier, answers)
        self.chances: list[Fraction] = []
        self._picks, self._paths, self._budget = given, paths, budget

    def pick(self, chances: Sequence[Fraction]) -> int:
        """The index of one of several outcomes. It knows nothing of `unused` earlier rolls."""
        if self._is_new:
            self._budget.spend(1 + len(chances) // 200)
            self._paths += [(*self._picks, index) for index in range(1, len(chances))]
            self._picks += (0,)
        index = self._picks[len(self.chances)]
        self.chances.append(chances[index])
        return index

    def check(self, label: str, count: int, sides: int, target: int) -> Roll:
        """The lowest roll stands for all that pass, and the highest for all that fail."""
        passes = at_most(count, sides, target)
        fails = self.pick([passes, 1 - passes]) if 0 < passes < 1 else not passes
        return Roll(label, sides, (sides if fails else 1,) * count)

    def work(self) -> None:
        self._budget.spend()

    @property
    def _is_new(self) -> bool:
        return len(self.chances) == len(self._picks)

    def _throw(
        self, count: int, sides: int, purpose: Text, by: Person
    ) -> tuple[tuple[int, ...], bool]:
        if count == 1:
            return (1 + self.pick([Fraction(1, sides)] * sides),), False
        if self._is_new:
            # Adding up many large dice is itself work, of about this much.
            self._budget.spend((count * sides) ** 2 // 200)
        total = count + self.pick([*totals(count, sides).values()])
        return tuple((total + die) // count for die in range(count)), False
