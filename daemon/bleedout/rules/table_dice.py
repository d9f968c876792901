"""The dice that a table names: for its own roll, for an amount, or in a row's text."""

import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pydantic import AfterValidator

MAX_DICE = 20
MAX_SIDES = 1000

# What a formula looks like in lower case, for finding one among other words.
FORMULA = r"[0-9]{0,2}d(?:[0-9]{1,4}|%)(?: ?[*x×] ?[0-9]{1,3})?(?: ?[+-] ?[0-9]{1,3})?"
_PARTS = re.compile(r"([0-9]*)d([0-9]+|%)(?:[*x×]([0-9]+))?([+-][0-9]+)?")


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int
    times: int = 1
    plus: int = 0

    @classmethod
    def read(cls, formula: str) -> "Dice | None":
        """None unless it is like d20, 2d6+1, d% or 1d6*10, and within the limits."""
        plain = formula.strip().lower()
        parts = re.fullmatch(FORMULA, plain) and _PARTS.fullmatch(plain.replace(" ", ""))
        if not parts:
            return None
        count, times, plus = int(parts[1] or 1), int(parts[3] or 1), int(parts[4] or 0)
        sides = 100 if parts[2] in ("%", "00") else int(parts[2])
        usable = 1 <= count <= MAX_DICE and 1 <= sides <= MAX_SIDES and count * sides <= 2000
        return cls(count, sides, times, plus) if usable and times else None

    @classmethod
    def of(cls, formula: str) -> "Dice":
        dice = cls.read(formula)
        if dice is None:
            raise ValueError("must be dice such as 1d6 or 2d4+1")
        return dice

    @classmethod
    def spanning(cls, low: int, high: int) -> "Dice":
        """One die that gives every number from `low` to `high`."""
        return cls(1, high - low + 1, plus=low - 1)

    def __str__(self) -> str:
        times = f"*{self.times}" if self.times != 1 else ""
        return f"{self.count}d{self.sides}{times}{f'{self.plus:+}' if self.plus else ''}"

    @property
    def by_digits(self) -> bool:
        """A d66 is two six-sided dice, read as tens and units."""
        return self == Dice(1, 66)

    def chances(self) -> dict[int, Fraction]:
        """The chance of each total, from the lowest."""
        if self.by_digits:
            return {10 * a + b: Fraction(1, 36) for a in range(1, 7) for b in range(1, 7)}
        ways = Counter({0: 1})
        for _ in range(self.count):
            before, ways = ways, Counter()
            for total, number in before.items():
                for face in range(1, self.sides + 1):
                    ways[total + face] += number
        return {
            total * self.times + self.plus: Fraction(number, self.sides**self.count)
            for total, number in sorted(ways.items())
        }


Formula = Annotated[str, AfterValidator(lambda formula: str(Dice.of(formula)))]
