"""Named numbers that the rules read and may change, wherever a sheet keeps them."""

from dataclasses import replace
from typing import Literal, Self

from bleedout.model.base import MAX_HEALTH, Condition
from bleedout.model.cards import Text, text
from bleedout.model.data import Frozen


class Track(Frozen):
    name: str
    label: Text
    # A pool is a score that damage wears down. The last two are a helper's.
    kind: Literal["counter", "pool", "dose", "prone"] = "counter"
    # A sheet may hold more, which the rules neither see nor spend.
    high: int = MAX_HEALTH
    # In any other condition it is 0.
    during: Condition | None = None


DOSE = Track("ally_dose", text("track.dose"), "dose")
PRONE = Track("ally_prone", text("track.prone"), "prone")


class TrackChange(Frozen):
    track: str
    by: int
    # Whose it is, if not the figure's own.
    helper: str | None = None
    # Which of the helper's items the dose was.
    item: str | None = None
    item_name: str = ""

    def reversed(self) -> Self:
        return replace(self, by=-self.by)
