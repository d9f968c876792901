"""Every way that a roll can fall, in as few groups as the rest of the file can tell apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import product
from math import prod
from typing import NamedTuple

from bleedout.language.rolls import Plan, Thrown, plan_of, worked_out
from bleedout.model.formulas import Dice, Op, Tree, fill
from bleedout.rules.chance import TooManyOutcomes, totals

# Of one lot of dice, or of two parts of a formula together.
MOST_ROLLS = 1_000
MOST_FALLS = 30_000
# All that a file asks of a roll, such as `natural == 20`.
Probes = tuple[Tree, ...]


class Fall(NamedTuple):
    # The formula, with every other die rolled and added up.
    rest: Tree
    faces: tuple[int, ...]


Groups = tuple[list[Fraction], list["Spread"]]


class Spread:
    """Falls, each with its number of ways. It remembers how it has been split."""

    def __init__(self, plan: Plan, falls: dict[Fall, int], whole: "Spread | None" = None) -> None:
        self.plan, self.falls, self.whole = plan, falls, whole or self
        self._result: Callable[[Tree, int], Thrown] = (
            whole._result if whole else cache(partial(_result, plan))
        )
        self.told_apart, self.by_prospects = cache(self._told_apart), cache(self._by_prospects)
        self.rerolled = cache(self._rerolled)
        self.seen = cache(lambda probes: _reader(probes)(self.result()))

    def result(self, fall: Fall | None = None) -> Thrown:
        rest, faces = fall or next(iter(self.falls))
        return self._result(rest, faces[self.plan.kept(faces)])

    @property
    def cost(self) -> int:
        """About how many formulas are worked out to split it."""
        return len(self.falls) // (self.plan.die.sides // 2 + 1 if self.plan.edge else 1)

    def _told_apart(self, probes: Probes) -> Groups:
        seen = _reader(probes)
        return self._split(lambda fall: seen(self.result(fall)))

    def _by_prospects(self, probes: Probes) -> Groups:
        """Whoever is offered a new die has seen the rest, and so knows what it may bring."""
        seen = _reader(probes)

        @cache
        def prospects(left: Fall) -> Hashable:
            ways: Counter[Hashable] = Counter()
            for fall, more in self._with_new_die(left):
                ways[seen(self.result(fall))] += more
            return frozenset(ways.items())

        return self._split(lambda fall: prospects(self._without_worst(fall)))

    def _rerolled(self) -> "Spread":
        """With its worst die rolled again."""
        lefts: Counter[Fall] = Counter()
        for fall, ways in self.falls.items():
            lefts[self._without_worst(fall)] += ways
        falls: Counter[Fall] = Counter()
        for left, ways in lefts.items():
            for fall, more in self._with_new_die(left):
                falls[fall] += ways * more
        return Spread(self.plan, falls, self.whole)

    def _without_worst(self, fall: Fall) -> Fall:
        at = self.plan.worst(fall.faces)
        return Fall(fall.rest, fall.faces[:at] + fall.faces[at + 1 :])

    def _with_new_die(self, left: Fall) -> Iterator[tuple[Fall, int]]:
        for face, ways in _ways(self.plan.die).items():
            yield Fall(left.rest, tuple(sorted((*left.faces, face)))), ways

    def _split(self, key: Callable[[Fall], Hashable]) -> Groups:
        groups: dict[Hashable, dict[Fall, int]] = defaultdict(dict)
        for fall, ways in self.falls.items():
            groups[key(fall)][fall] = ways
        ways = sum(self.falls.values())
        chances = [Fraction(sum(each.values()), ways) for each in groups.values()]
        return chances, [Spread(self.plan, each, self.whole) for each in groups.values()]


def _reader(probes: Probes) -> Callable[[Thrown], Hashable]:
    return cache(lambda thrown: (thrown.passed, *(worked_out(x, thrown.facts) for x in probes)))


@lru_cache(maxsize=128)
def spread(plan: Plan) -> Spread | None:
    """None if it can go too many ways to count."""
    try:
        rests, faces = _rests(plan.tree), _faces(plan.die, 1 + abs(plan.edge), plan.reroll_ones)
    except TooManyOutcomes:
        return None
    if len(rests) * len(faces) > MOST_FALLS or len(rests) * len(_ways(plan.die)) > MOST_ROLLS:
        return None
    return Spread(plan, {Fall(r, f): n * m for r, n in rests.items() for f, m in faces.items()})


def plain_results(tree: Tree) -> set[Thrown] | None:
    """All that a formula can come to, with nothing to change its dice."""
    if isinstance(tree, int):
        return {Thrown(tree, bool(tree))}
    found = spread(plan_of(tree))
    return set(map(found.result, found.falls)) if found else None


def plain_chance(test: Tree) -> Fraction | None:
    return Fraction(bool(test)) if isinstance(test, int) else pass_chance(plan_of(test))


@lru_cache(maxsize=256)
def pass_chance(plan: Plan, bonus: Tree = 0) -> Fraction | None:
    try:
        parts = _rests(plan.tree), _kept(plan._replace(tree=0)), _rests(bonus)
    except TooManyOutcomes:
        return None
    if prod(map(len, parts)) > MOST_ROLLS * (1 if bonus == 0 else 4):
        return None
    passing = sum(
        ways * more * most
        for (rest, ways), (face, more), (added, most) in product(*(x.items() for x in parts))
        if _result(plan, rest, face, added).passed
    )
    return Fraction(passing, prod(sum(each.values()) for each in parts))


def _result(plan: Plan, rest: Tree, face: Tree, bonus: Tree = 0) -> Thrown:
    assert isinstance(face, int) and isinstance(bonus, int)
    return plan._replace(tree=rest).thrown(lambda die: face, bonus)


@lru_cache(maxsize=64)
def _kept(plan: Plan) -> dict[Tree, int]:
    found: Counter[Tree] = Counter()
    for faces, ways in _faces(plan.die, 1 + abs(plan.edge), plan.reroll_ones).items():
        found[faces[plan.kept(faces)]] += ways
    return found


@lru_cache(maxsize=64)
def _ways(dice: Dice) -> dict[int, int]:
    if dice.number * dice.sides > MOST_ROLLS:
        raise TooManyOutcomes
    if dice.number == 1:
        return dict.fromkeys(range(1, dice.sides + 1), 1)
    every = dice.sides**dice.number
    return {total: int(p * every) for total, p in totals(dice.number, dice.sides).items()}


@lru_cache(maxsize=64)
def _faces(die: Dice, lots: int, reroll_ones: bool) -> Counter[tuple[int, ...]]:
    """Of the die, or of the two, once any 1 has been rolled again."""
    one, found = _ways(die), Counter[tuple[int, ...]]()
    if len(one) ** lots > MOST_FALLS:
        raise TooManyOutcomes
    for faces in product(one, repeat=lots):
        ways, (first, *others) = prod(one[face] for face in faces), sorted(faces)
        again = one if reroll_ones and first == 1 else {first: sum(one.values())}
        for face, more in again.items():
            found[tuple(sorted((face, *others)))] += ways * more
    return found


def _rests(tree: Tree) -> dict[Tree, int]:
    """What is left of a formula once its other dice are rolled."""
    if isinstance(tree, Dice):
        return dict(_ways(tree).items())
    if not isinstance(tree, Op):
        return {tree: 1}
    parts, found = list(map(_rests, tree.args)), Counter[Tree]()
    if prod(map(len, parts)) > MOST_ROLLS:
        raise TooManyOutcomes
    for args in product(*parts):
        ways = prod(part[arg] for part, arg in zip(parts, args, strict=True))
        found[_summed(Op(tree.sign, args))] += ways
    return found


def _summed(op: Op) -> Tree:
    """So that two dice that come to the same are one case."""
    match op:
        case Op(_, args) if all(isinstance(arg, int) for arg in args):
            return fill(op, lambda leaf: leaf)
        case Op("+", (int(number), other)):
            return _summed(Op("+", (other, number)))
        case Op("-", (other, int(number))):
            return _summed(Op("+", (other, -number)))
        case Op("+", (Op("+", (other, int(first))), int(second))):
            return Op("+", (other, first + second))
    return op
