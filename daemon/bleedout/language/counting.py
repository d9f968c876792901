"""A roll on a copy that is played to count odds: one pick for each group of its results."""

from collections.abc import Callable

from bleedout.language.rolls import Thrown
from bleedout.language.spreads import Groups, Probes, Spread
from bleedout.language.work import ROLL_WORK, Work
from bleedout.rules.chance import Replay

ROLLS_A_STEP = 10


class Counted:
    def __init__(self, ways: Spread, probes: Probes, replay: Replay, work: Work) -> None:
        self._ways, self._probes, self._replay, self._work = ways, probes, replay, work

    def roll(self) -> Thrown:
        whole, probes = self._ways, self._probes
        # Adding them up is charged whether or not it was remembered.
        self._replay.work_once(whole.plan, whole.cost // ROLLS_A_STEP)
        return self._narrow(lambda _: whole.told_apart(probes))

    def look(self) -> None:
        """Before a new die is offered, so that the choice can depend on the dice that stay."""
        self._narrow(lambda ways: ways.by_prospects(self._probes))

    def new_die(self) -> Thrown:
        return self._narrow(lambda ways: ways.rerolled().told_apart(self._probes))

    def _narrow(self, split: Callable[[Spread], Groups]) -> Thrown:
        self._work.spend(ROLL_WORK)
        part = self._replay.narrow(self, self._ways, split, lambda x: x.seen(self._probes))
        return part.result()
