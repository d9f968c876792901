"""How an event can turn out when someone has a choice in the middle of it."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Fork(Generic[T]):
    """An offer, as it stands after the dice that came before it, and what follows each answer."""

    answers: "tuple[Branches[T], ...]"


# The chance of each result, and of reaching each offer.
Branches = dict[T | Fork[T], Fraction]


def regrouped(branches: Branches[T], to: Callable[[T], U]) -> Branches[U]:
    """With `to` of each result. Results and offers that then come to the same are made one."""
    forks: dict[Hashable, Fork[U]] = {}

    def fork_of(fork: Fork[T]) -> Fork[U]:
        answers = {frozenset(each.items()): each for each in map(group, fork.answers)}
        return forks.setdefault(tuple(answers), Fork(tuple(answers.values())))

    def group(branches: Branches[T]) -> Branches[U]:
        grouped: Branches[U] = {}
        for each, chance in branches.items():
            key = fork_of(each) if isinstance(each, Fork) else to(each)
            grouped[key] = grouped[key] + chance if key in grouped else chance
        return grouped

    return group(branches)


def results_of(branches: Branches[T]) -> Iterator[T]:
    for each in branches:
        if isinstance(each, Fork):
            fork: Fork[T] = each
            for answer in fork.answers:
                yield from results_of(answer)
        else:
            yield each


def at_best(branches: Branches[T], lives: Callable[[T], Fraction]) -> Fraction:
    """The chance of living, if each offer gets its best answer."""

    def worth(each: T | Fork[T]) -> Fraction:
        if isinstance(each, Fork):
            fork: Fork[T] = each
            return max(at_best(answer, lives) for answer in fork.answers)
        return lives(each)

    return sum((chance * worth(each) for each, chance in branches.items()), Fraction())
