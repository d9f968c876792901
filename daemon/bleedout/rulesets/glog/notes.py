"""What these rules remember about a figure."""

from typing import Annotated

from pydantic import Field

from bleedout.model.base import MAX_DEATH_DICE, Amount, Count, Id
from bleedout.rules.statuses import InjuryNotes

MAX_ROUNDS = 99


class Notes(InjuryNotes):
    death_dice: Annotated[int, Field(ge=0, le=MAX_DEATH_DICE)] = 0
    # None while dying means that the figure fell under other rules and has no clock yet.
    rounds_left: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    became_dying: Count | None = None
    rolled_to_stabilise: bool = False
    exerted: Count | None = None
    tried_in: Count | None = None
    tried_by: tuple[Id, ...] = ()
    # The last healing, while it could still turn out to have been magical.
    unexplained_healing: Amount = 0
    # Only a table's row makes anyone unconscious under these rules.
    knocked_out: bool = False
