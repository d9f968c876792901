"""One roll, with whatever a person has added to it."""

import re
from dataclasses import replace

from bleedout.model.cards import Line, Roll, Text, public, text
from bleedout.model.dice import Change
from bleedout.model.questions import BadAnswer, Person
from bleedout.rules.moment import Moment

_TERM = r"(?:([1-9]?)d([1-9][0-9]?|100)|([0-9]{1,2}))"
_BONUS = re.compile(rf"[+-]?{_TERM}(?:[+-]{_TERM}){{0,5}}")


def read_bonus(typed: str) -> str:
    """Raises `BadAnswer`."""
    bonus = "".join(typed.lower().replace("−", "-").split())
    if bonus and not _BONUS.fullmatch(bonus):
        raise BadAnswer("badAnswer.bonus")
    return bonus if bonus[:1] in "+-" else f"+{bonus}"


def throw(
    moment: Moment, label: str, count: int, sides: int, purpose: Text, by: Person, low_is_good: bool
) -> Roll:
    source, favour = moment.source, -1 if low_is_good else 1
    with source.one_roll() as change:
        labels = [label, f"{label} again"][: 1 + abs(change.edge)]
        lots = [source.roll(each, count, sides, purpose, by) for each in labels]
        kept, *rest = sorted(lots, key=lambda lot: -lot.total * favour * change.edge)
        added = favour * added_by(moment, change, label, by)
    return replace(kept, dropped=rest[0].faces if rest else (), added=added)


def added_by(moment: Moment, change: Change, label: str, by: Person, secret: bool = False) -> int:
    """Say what was changed, and roll the bonus."""
    if change.edge:
        key = "changed.advantage" if change.edge > 0 else "changed.disadvantage"
        said = public(text(key, who=change.by))
        moment.lines.append(Line(said, style="rule", countdown=secret))
    total, words = 0, public(text("changed.bonus", who=change.by, bonus=change.bonus))
    terms = re.findall(f"([+-]){_TERM}", change.bonus)
    for sign, count, sides, flat in terms:
        if sides:
            roll = moment.source.roll(f"{label} bonus", int(count or 1), int(sides), words, by)
            moment.lines.append(Line(words, roll, countdown=secret))
        total += int(f"{sign}{roll.total if sides else flat}")
    if terms and "d" not in change.bonus:
        moment.lines.append(Line(words, style="rule", countdown=secret))
    return total
