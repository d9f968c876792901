"""What a rule file's rules remember. Its shape is the same for every file, so no edit breaks it."""

from dataclasses import field
from typing import Annotated

from pydantic import Field

from bleedout.language.words import MAX_LENGTH
from bleedout.model.base import Amount, Condition, Count, Id
from bleedout.model.data import Frozen
from bleedout.rules.statuses import InjuryNotes

MAX_ROUNDS = 999
MAX_HELD = 100


class Held(Frozen):
    """One of the file's statuses."""

    name: Id
    # Tells apart those that stack.
    number: Count
    minutes: Count | None
    detail: Annotated[str, Field(max_length=MAX_LENGTH)] = ""
    # Counting the present one.
    rounds: Count | None = None


class Notes(InjuryNotes):
    # The condition that these notes are for, and whether its own steps are still to be run.
    condition: Condition = "up"
    entering: bool = False
    rounds_left: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    # A counter or a status that the file no longer has is kept, in case it comes back.
    counters: dict[Id, Amount] = field(default_factory=dict)
    held: Annotated[tuple[Held, ...], Field(max_length=MAX_HELD)] = ()
    # The amount and the excess of the blow that felled it, if a later formula needs them.
    felled_by: dict[Id, Count] = field(default_factory=dict)
    fell_in: Count | None = None
    tried_in: Count | None = None
    tried_by: tuple[Id, ...] = ()
