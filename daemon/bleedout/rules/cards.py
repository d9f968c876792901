"""What the table is told: text keys and values, never HTML."""

from fractions import Fraction
from functools import lru_cache
from typing import Literal

from pydantic import SerializeAsAny

from bleedout.rules.model import Model


class Text(Model):
    """A key of `lang/en.json`. `{name}` and `{helper}` are filled in by whoever draws it."""

    key: str
    values: "dict[str, SerializeAsAny[int | str | Text]]"

    def __hash__(self) -> int:
        return hash((self.key, *self.values.values()))


# Building these is much of the work of an event, and the same few recur all the time.
@lru_cache(maxsize=2048, typed=True)
def text(key: str, /, **values: int | str | Text) -> Text:
    return Text(key=key, values=values)


class Roll(Model):
    label: str
    sides: int
    faces: tuple[int, ...]
    physical: bool = False

    @property
    def total(self) -> int:
        return sum(self.faces)


Style = Literal["plain", "aloud", "rule"]


class Line(Model):
    text: Text
    roll: Roll | None = None
    bonus: int = 0
    passed: bool | None = None
    style: Style = "plain"
    # A world may keep the countdown, and whatever gives it away, to the GM and the owner.
    countdown: bool = False


@lru_cache(maxsize=1024)
def line(words: Text, style: Style = "plain", countdown: bool = False) -> Line:
    return Line(text=words, style=style, countdown=countdown)


class Card(Model):
    title: Text
    name: str
    helper: str | None
    lines: tuple[Line, ...]
    private: bool


def percent(chance: Fraction) -> str:
    """Round for display, but never promise a certainty that isn't one."""
    return _percent(chance.numerator, chance.denominator)


@lru_cache(maxsize=1024)
def _percent(ways: int, out_of: int) -> str:
    chance = Fraction(ways, out_of)
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    if chance < Fraction(1, 10_000):
        return "<0.01%"
    if chance > Fraction(999, 1_000):
        return ">99.9%"
    digits = 2 if chance < Fraction(1, 100) else 1
    return f"{round(float(chance * 100), digits):g}%"
