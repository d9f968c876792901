"""The dice that a table names: for its own roll, for an amount, or in a row's text."""

import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pydantic import AfterValidator

MAX_DICE = 20
MAX_SIDES = 1000

_TERM = r"[0-9]{0,2}d(?:[0-9]{1,4}|%)(?: ?[*x×] ?[0-9]{1,3})?"
# What a formula looks like in lower case, for finding one among other words.
FORMULA = rf"{_TERM}(?: ?\+ ?{_TERM})?(?: ?[+-] ?[0-9]{{1,3}})?"
_PARTS = re.compile(r"(\d*)d(\d+|%)(?:[*x×](\d+))?(?:\+(\d*d.*)|([+-]\d+))?")


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int
    times: int = 1
    plus: int = 0
    # Dice of another size that are added, as in 1d8+1d12.
    also: "Dice | None" = None

    @classmethod
    def read(cls, formula: str) -> "Dice | None":
        """None unless it is like d20, 2d6+1, d% or 1d6*10, and small enough to count its odds."""
        plain = formula.strip().lower()
        parts = re.fullmatch(FORMULA, plain) and _PARTS.fullmatch(plain.replace(" ", ""))
        if not parts:
            return None
        count, times, plus = int(parts[1] or 1), int(parts[3] or 1), int(parts[5] or 0)
        sides = 100 if parts[2] in ("%", "00") else int(parts[2])
        also = cls.read(parts[4]) if parts[4] else None
        size = count * sides * (also.count * also.sides if also else 1)
        if not (times and count <= MAX_DICE and 0 < size <= MAX_SIDES) or (parts[4] and not also):
            return None
        return cls(count, sides, times, plus, also)

    @classmethod
    def of(cls, formula: str) -> "Dice":
        dice = cls.read(formula)
        if dice is None:
            raise ValueError("must be dice such as 1d6 or 2d4+1")
        return dice

    @classmethod
    def spanning(cls, low: int, high: int) -> "Dice":
        """Dice for every total from `low` to `high`: 2d6 for 2 to 12, 3d6 for 3 to 18, else one."""
        if low in (2, 3) and high == 6 * low:
            return cls(low, 6)
        return cls(1, min(MAX_SIDES, high - low + 1), plus=low - 1)

    def __str__(self) -> str:
        times = f"*{self.times}" if self.times != 1 else ""
        added = f"+{self.also}" if self.also else f"{self.plus:+}" if self.plus else ""
        return f"{self.count}d{self.sides}{times}{added}"

    @property
    def thrown(self) -> "Dice":
        """A d66 is two six-sided dice, read as tens and units."""
        return Dice(1, 6, times=10, also=Dice(1, 6)) if self == Dice(1, 66) else self

    def chances(self) -> dict[int, Fraction]:
        """The chance of each total, from the lowest."""
        ways, dice = Counter({0: 1}), self.thrown
        for term in filter(None, (dice, dice.also)):
            for die in range(term.count):
                before, ways = ways, Counter()
                for total, number in before.items():
                    for face in range(1, term.sides + 1):
                        ways[total + face * term.times + (0 if die else term.plus)] += number
        outcomes = ways.total()
        return {total: Fraction(ways[total], outcomes) for total in sorted(ways)}


Formula = Annotated[str, AfterValidator(lambda formula: str(Dice.of(formula)))]
