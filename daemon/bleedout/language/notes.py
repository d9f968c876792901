"""What a rule file's rules remember. Its shape is the same for every file, so no edit breaks it."""

from dataclasses import field
from typing import Annotated

from pydantic import Field

from bleedout.model.base import Amount, Condition, Count, Id
from bleedout.rules.statuses import HeldStatus, InjuryNotes

MAX_ROUNDS = 999


class Notes(InjuryNotes):
    # The condition that these notes are for, and whether its own steps are still to be run.
    condition: Condition = "up"
    entering: bool = False
    rounds_left: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    # A counter, like a status, that the file no longer has is kept, in case it comes back.
    counters: dict[Id, Amount] = field(default_factory=dict)
    # The amount and the excess of the blow that felled it, if a later formula needs them.
    felled_by: dict[Id, Count] = field(default_factory=dict)
    fell_in: Count | None = None
    tried_in: Count | None = None
    tried_by: tuple[Id, ...] = ()
    # The actions with a limit for each round that were taken in that turn.
    used: tuple[Id, ...] = ()

    @property
    def declared(self) -> list[HeldStatus]:
        return [each for each in self.statuses if each.declared]
