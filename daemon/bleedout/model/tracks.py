"""Named numbers that the rules read and may change, wherever a sheet keeps them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, Self

from bleedout.model.base import MAX_HEALTH, Condition
from bleedout.model.cards import Text, text
from bleedout.model.data import Frozen
from bleedout.model.figure import Dose, Helper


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


def refunded(helper: Helper, undone: Iterable[TrackChange]) -> Helper:
    """As they will be when they have got back what the undone event cost them."""
    dose, prone, counters = helper.dose, helper.prone, dict(helper.counters)
    for change in (each for each in undone if each.helper == helper.uuid):
        if change.item:
            carried = (dose.carried if dose else 0) - change.by
            dose = Dose(item=change.item, name=change.item_name, carried=max(0, carried))
        elif change.track == PRONE.name:
            prone = False
        else:
            counters[change.track] = counters.get(change.track, 0) - change.by
    return helper.model_copy(update={"dose": dose, "prone": prone, "counters": counters})
