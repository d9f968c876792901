"""Exact chances: of dice totals, and of whatever a rule does with its dice."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any, TypeVar

from bleedout.model.base import Value
from bleedout.model.cards import Roll, Text
from bleedout.model.dice import Source
from bleedout.model.questions import DECLINE, Person, Question, Unanswered
from bleedout.rules.forks import Branches, Fork, regrouped

T = TypeVar("T", bound=Hashable)
U = TypeVar("U")
SURE = Fraction(1)
# Following a way that needn't be played is this much quicker than playing it.
SKIPS_A_STEP = 10


class TooManyOutcomes(Exception):
    def __init__(self) -> None:
        super().__init__("This rule can go too many ways to count them exactly.")


class Budget:
    """A limit on work. It counts steps, not seconds, so every machine gives the same answer."""

    def __init__(self, steps: int = 5_000) -> None:
        self.left = steps
        # The steps of each job that is done only once, however often it is needed.
        self.paid: dict[Hashable, int] = {}

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooManyOutcomes

    def spend_once(self, jobs: Mapping[Hashable, int]) -> None:
        new = {job: steps for job, steps in jobs.items() if job not in self.paid}
        self.paid |= new
        self.spend(sum(new.values()))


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
    """Each result that `play` can give, with its chance, if no one takes up an offer.

    `play` is called once for each total of each roll, so it must start afresh each time, and
    must decide by totals and not by single faces. The `earlier` rolls keep their faces.
    Whatever it raises passes through, `Unanswered` too.
    """
    results: dict[T, Fraction] = defaultdict(Fraction)
    for result, source in _plays(Replay, play, earlier, answers, budget):
        results[result] += prod(source.chances)
    return dict(results)


def branches(
    play: Callable[[Source], T],
    earlier: Iterable[Roll] = (),
    answers: Mapping[str, Value] | None = None,
    budget: Budget | None = None,
) -> Branches[T]:
    """As `outcomes`, with a fork for each offer that neither `answers` nor a habit settles."""
    first: Branches[T] = defaultdict(Fraction)
    forks: dict[tuple[int, ...], Fork[T]] = {}
    for result, source in _plays(_Choosing, play, earlier, answers, budget):
        here, start = first, 0
        for place, count in source.offers:
            if (before := source.picks[:place]) not in forks:
                forks[before] = Fork(tuple(defaultdict(Fraction) for _ in range(count)))
                here[forks[before]] += prod(source.chances[start:place])
            here, start = forks[before].answers[source.picks[place]], place + 1
        here[result] += prod(source.chances[start:])
    return regrouped(first, lambda result: result)


def _plays(
    kind: "type[Replay]",
    play: Callable[[Source], T],
    earlier: Iterable[Roll],
    answers: Mapping[str, Value] | None,
    budget: Budget | None,
) -> "Iterator[tuple[T, Replay]]":
    budget, earlier = budget or Budget(), tuple(earlier)
    paths: list[tuple[int, ...]] = [()]
    first, skipped = _Point(), 0
    while paths:
        source = kind(paths.pop(), paths, budget, earlier, answers)
        point = first
        while point.ask:
            point = point.after[point.ask(source)]
        if point.results:
            # The rules have been shown all this before, so they would end the same way.
            budget.spend((skipped := skipped + 1) % SKIPS_A_STEP == 0)
        else:
            budget.spend()
            source = kind(source.picks, paths, budget, earlier, answers)
            point = source.noted(first, play(source))
        yield point.results[0], source


@dataclass
class _Point:
    """Where a play has got to, by what it has been shown: what it asks next, or how it ends."""

    ask: "Callable[[Replay], Hashable] | None" = None
    after: "dict[Hashable, _Point]" = field(default_factory=lambda: defaultdict(_Point))
    results: tuple[Any, ...] = ()


class Declining(Source):
    """For a trial, which mustn't count on what no one has paid for, even out of habit."""

    def choose(self, offer: Question, usual: Value | None = None) -> Value:
        [blank] = offer.blanks
        least = blank.choices[0].value if blank.choices else blank.low
        return super().choose(offer, DECLINE if blank.fits(DECLINE) else least)


class Replay(Declining):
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
        # For each offer that was left open: its place in `picks`, and how many answers it has.
        self.offers: list[tuple[int, int]] = []
        self.picks, self._paths, self._budget = given, paths, budget
        self._way: list[tuple[Callable[[Replay], Hashable], Hashable]] = []
        self._rolls: dict[object, int] = {}
        self._parts: dict[int, Any] = {}

    def pick(self, chances: Sequence[Fraction]) -> int:
        """The index of one of several outcomes. It knows nothing of `unused` earlier rolls."""
        if self._is_new:
            self._budget.spend(1 + len(chances) // 200)
        return self._shown(lambda replay: replay._branch(chances))

    def narrow(
        self,
        roll: object,
        whole: U,
        split: Callable[[U], tuple[Sequence[Fraction], Sequence[U]]],
        shown: Callable[[U], Hashable],
    ) -> U:
        """Picks one part of a roll's falls, from the `whole` or what its last narrowing left.

        Whoever answers an offer knows the part. The rules must go only by what is `shown` of it,
        so parts that are shown alike need one play between them.
        """

        def ask(replay: Replay) -> Hashable:
            chances, parts = split(replay._parts.get(place, whole))
            replay._parts[place] = part = parts[replay._branch(chances)]
            return shown(part)

        place = self._rolls.setdefault(roll, len(self._rolls))
        if self._is_new:
            self._budget.spend()
        self._shown(ask)
        part: U = self._parts[place]
        return part

    def noted(self, point: _Point, result: object) -> _Point:
        """Leaves this play's way in the points from its first, and gives its last."""
        for ask, shown in self._way:
            point.ask, point = ask, point.after[shown]
        point.results = (result,)
        return point

    def _shown(self, ask: "Callable[[Replay], T]") -> T:
        self._way.append((ask, shown := ask(self)))
        return shown

    def _branch(self, chances: Sequence[Fraction]) -> int:
        if self._is_new:
            self._paths += [(*self.picks, index) for index in range(1, len(chances))]
            self.picks += (0,)
        index = self.picks[len(self.chances)]
        self.chances.append(chances[index])
        return index

    def check(self, label: str, count: int, sides: int, target: int) -> Roll:
        """The lowest roll stands for all that pass, and the highest for all that fail."""
        passes = at_most(count, sides, target)
        fails = self.pick([passes, 1 - passes]) if 0 < passes < 1 else not passes
        return Roll(label, sides, (sides if fails else 1,) * count)

    def work(self) -> None:
        self._budget.spend()

    def work_once(self, job: Hashable, steps: int) -> None:
        self._budget.spend_once({job: steps})

    @property
    def _is_new(self) -> bool:
        return len(self.chances) == len(self.picks)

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


class _Choosing(Replay):
    """Picks among an open offer's answers, as it does among a die's faces."""

    def choose(self, offer: Question, usual: Value | None = None) -> Value:
        with suppress(Unanswered):
            return Source.choose(self, offer, usual)
        [blank] = offer.blanks
        values = [each.value for each in blank.choices] or range(blank.low, blank.high + 1)
        if len(values) > self._budget.left and self._is_new:
            raise TooManyOutcomes

        def ask(replay: Replay) -> int:
            replay.offers.append((len(replay.chances), len(values)))
            return replay._branch([SURE] * len(values))

        self.chosen[blank.name] = values[self._shown(ask)]
        return self.chosen[blank.name]
