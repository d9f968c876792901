"""Where a rule gets its dice and its answers."""

from collections.abc import Callable, Iterable, Mapping
from random import Random

from bleedout.model.base import Value
from bleedout.model.cards import Roll, Text, text
from bleedout.model.questions import Blank, Person, Question, Unanswered

Roller = Callable[[int], int]
"""Throws one die with the given number of sides."""


def random_roller(random: Random) -> Roller:
    return lambda sides: random.randrange(sides) + 1


class Source:
    """The dice and answers of one event. Dice that it has rolled before are never rerolled."""

    def __init__(
        self,
        roller: Roller,
        earlier: Iterable[Roll] = (),
        answers: Mapping[str, Value] | None = None,
        people_roll: bool = False,
        rolls_now: Person | None = None,
    ) -> None:
        """`rolls_now` has already said to roll, and so isn't asked."""
        self.rolled: list[Roll] = []
        self.unused = list(earlier)
        self._roller = roller
        self._answers = answers or {}
        self._people_roll, self._rolls_now = people_roll, rolls_now

    def ask(self, question: Question) -> dict[str, Value]:
        if any(blank.name not in self._answers for blank in question.blanks):
            raise Unanswered(question)
        return {blank.name: blank.read(self._answers[blank.name]) for blank in question.blanks}

    def work(self) -> None:
        """Rules that can be slow call this as they go, so that a count of odds can give up."""

    def roll(self, label: str, count: int, sides: int, purpose: Text, by: Person) -> Roll:
        earlier = next((r for r in self.unused if (r.label, r.sides) == (label, sides)), None)
        faces, physical = (earlier.faces[:count], earlier.physical) if earlier else ((), False)
        if len(faces) < count:
            more, typed = self._throw(count - len(faces), sides, purpose, by)
            faces, physical = faces + more, physical or typed
        if earlier:
            self.unused.remove(earlier)
        self.rolled.append(Roll(label=label, sides=sides, faces=faces, physical=physical))
        return self.rolled[-1]

    def _throw(
        self, count: int, sides: int, purpose: Text, by: Person
    ) -> tuple[tuple[int, ...], bool]:
        if self._people_roll and by != self._rolls_now:
            name = f"dice{len(self.rolled)}"
            label = text("blank.dice", count=count, sides=sides)
            blank = Blank(name=name, kind="dice", label=label, dice=count, low=1, high=sides)
            answer = self.ask(Question(to=by, prompt=purpose, blanks=(blank,)))[name]
            if isinstance(answer, list):
                return tuple(answer), True
        return tuple(map(self._roller, [sides] * count)), False
