"""How any ruleset rolls on an injury table and applies the row.

Many of the words here have keys under `glog`, because stored cards and statuses name them.
"""

import itertools
import re
from abc import abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Literal

from bleedout.model.base import MAX_AMOUNT
from bleedout.model.cards import PUBLIC, Line, Text, public, text
from bleedout.model.figure import Link, ScoreLoss
from bleedout.model.table import (
    INLINE_ROLL,
    MAX_INJURY,
    Cell,
    Table,
    dice_for,
    folded,
    index_for,
    unlinked,
)
from bleedout.model.table_dice import Dice
from bleedout.rules.ruleset import OptionsT
from bleedout.rules.statuses import HoldsStatuses, NotesT, status_name
from bleedout.rules.statuses import InjuryNotes as InjuryNotes

# With owners rolling, each is a question, so a row's text can't ask for more than this.
MOST_INLINE_ROLLS = 10
REPEATED = "injury.repeated"


class RollsOnTables(HoldsStatuses[OptionsT, NotesT]):
    """A ruleset with tables. It calls `roll_on` or `read_at`, and fills in the hooks."""

    # How its tables are read unless the GM chooses otherwise, for the preview to say.
    reads_tables: ClassVar[Literal["table_dice", "rule_dice", "number"]] = "table_dice"
    # The rule's dice or its number, in words.
    table_rule: ClassVar[Text | None] = None

    # Hooks

    @abstractmethod
    def fatal_wound(self) -> None: ...

    def knock_out(self) -> None:
        if self.figure.condition == "up":
            self.figure.condition = "unconscious"

    def die(self) -> None:
        self.figure.condition = "dead"
        self.take_over()

    def gain_death_dice(self, count: int) -> None:
        """Most rules have none."""

    @classmethod
    def table_warnings(cls, possible: Iterable[Cell]) -> list[Text]:
        """What a GM should know before using a table, given the rows that can come up."""
        return []

    # Reading a table

    def roll_on(
        self, name: str, label: str, purpose: Text, dice: Dice | None = None, bonus: int = 0
    ) -> None:
        """Roll the rule's `dice` and `bonus`, unless there are none or the GM chose the table's."""
        table, first_roll = self.tables[name], len(self.moment.source.rolled)
        if dice and table.rolled_with == "rule":
            total = self._throw(label, dice, purpose, bonus)
        else:
            total = self._throw_own(table, label, bonus)
        self._read(table, total, first_roll)

    def read_at(self, name: str, total: int) -> None:
        """Read the row for a number that the rules give, unless the GM chose the table's dice."""
        table, first_roll = self.tables[name], len(self.moment.source.rolled)
        if table.rolled_with == "rule":
            self._read(table, total, None)
        else:
            self._read(table, self._throw_own(table, name, total), first_roll)

    def _throw_own(self, table: Table, label: str, bonus: int) -> int:
        dice, bonus = table.own_dice, 0 if table.rolled_with == "table" else bonus
        key = "injury.rollWithBonus" if bonus else "injury.roll"
        # What the rules add comes from the blow.
        alone = table.rolled_with == "table" or self.reads_tables == "table_dice"
        purpose = public(text(key, dice=str(dice), bonus=bonus), alone and not bonus)
        return self._throw(label, dice, purpose, bonus)

    def _read(self, table: Table, total: int, first_roll: int | None) -> None:
        self._inline_rolls: list[tuple[Dice, int]] = []
        row = table.row_for(total)
        cells: list[Cell] = [row]
        words = self._read_aloud(row.text)
        if row.columns:
            first_roll = len(self.moment.source.rolled) if first_roll is None else first_roll
            dice = dice_for(row.columns)
            column = self._throw("column", dice, public(text("injury.column", dice=str(dice))))
            cells.append(row.columns[index_for(row.columns, column)])
            words = self._read_aloud(cells[-1].text) or words
        if table.keeps_prose and not cells[-1].has_effects:
            cells[-1] = cells[-1].model_copy(update={"injury": _shortened(words)})
        self._suffer(cells, first_roll)

    def _read_aloud(self, written: str) -> str:
        rolled = INLINE_ROLL.sub(self._roll_inline, written, count=MOST_INLINE_ROLLS)
        plain = unlinked(rolled)
        if plain:
            # The module draws links only from `linked`, so no other text can become one.
            links = {"linked": rolled} if plain != rolled else {}
            self.show(Line(text("asTyped", text=plain, **links), style="aloud"))
        return plain

    def _roll_inline(self, inline: re.Match[str]) -> str:
        dice, label = Dice.read(inline["formula"]), inline["label"]
        if dice is None:
            return label or inline["formula"].strip()
        total = self._throw("inline", dice, public(text("injury.inline", dice=str(dice))))
        self._inline_rolls.append((dice, total))
        return f"{total} ({label})" if label else str(total)

    def _throw(self, label: str, dice: Dice, purpose: Text, bonus: int = 0) -> int:
        dice = dice.thrown
        roll, added = self.roll(label, dice.count, dice.sides, purpose), dice.plus + bonus
        self.show(Line(text=purpose, roll=roll, bonus=added if dice.times == 1 else 0))
        if dice.also:
            also = public(text("injury.also", dice=str(dice.also)), PUBLIC in purpose.values)
            added += self._throw(label, dice.also, also)
        return roll.total * dice.times + added

    def _amount(self, amount: int | str, of: Text, least: int = 1) -> int:
        """Dice that the row's text has just rolled are not rolled again."""
        if isinstance(amount, int):
            return amount
        dice = Dice.of(amount)
        if said := next((each for each in self._inline_rolls if each[0] == dice), None):
            self._inline_rolls.remove(said)
            total = said[1]
        else:
            total = self._throw("amount", dice, public(text("injury.amount", of=of, dice=amount)))
        return max(least, min(MAX_AMOUNT, total))

    # Applying a row

    def _suffer(self, cells: list[Cell], first_roll: int | None) -> None:
        outcomes = {cell.outcome for cell in cells}
        if "dead" in outcomes:
            self.die()
            return
        for cell in cells:
            if count := self._amount(cell.death_dice, text("blank.death_dice"), least=0):
                self.gain_death_dice(count)
        for cell in cells:
            self._take_effects(cell, first_roll)
        # The outcome comes last, so that its rolls use the lowered scores.
        if "fatal" in outcomes:
            self.fatal_wound()
        elif "unconscious" in outcomes:
            self.knock_out()

    def _take_effects(self, cell: Cell, first_roll: int | None) -> None:
        figure = self.figure
        for status in cell.statuses:
            of = text("injury.roundsOf", status=status_name(status.name))
            self.afflict(status.name, self._amount(status.rounds, of) if status.rounds else None)
        if cell.injury:
            self._injure(cell.injury, first_roll)
        for loss in cell.losses:
            score = self.score_label(loss.score)
            amount = self._amount(loss.amount, text("injury.lossOf", score=score))
            figure.losses += (ScoreLoss(_unused(figure.losses), loss.score, amount, cell.injury),)
            self.tell("glog.loses", amount=amount, score=score)
        for gift in cell.gifts:
            if all(link.uuid != gift.uuid for link in figure.links):
                figure.links += (Link(_unused(figure.links), gift.uuid, gift.name),)
                self.tell("injury.given", given=gift.name)

    def _injure(self, injury: str, first_roll: int | None) -> None:
        if folded(injury) not in map(folded, self.figure.injuries):
            self.figure.injuries += (injury,)
            self.tell("glog.lastingInjury", injury=injury)
        elif first_roll is None:
            self.tell("injury.alreadyHeld", injury=injury)
        else:
            self.tell(REPEATED, injury=injury, first_roll=first_roll)


def reroll_from(lines: Iterable[Line]) -> int | None:
    """If a row repeated a lasting injury: how many of the event's rolls came before that row's."""
    firsts = (line.text.values["first_roll"] for line in lines if line.text.key == REPEATED)
    return next((first for first in firsts if isinstance(first, int)), None)


def _unused(held: Iterable[ScoreLoss | Link]) -> int:
    taken = {each.number for each in held}
    return next(number for number in itertools.count(1) if number not in taken)


def _shortened(words: str) -> str:
    """The card puts its own full stop after an injury."""
    if len(words) > MAX_INJURY:
        return words[: MAX_INJURY - 1].rsplit(" ", 1)[0] + "…"
    return words.removesuffix(".")
