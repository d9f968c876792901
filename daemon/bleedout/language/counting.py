"""A roll on a copy that is played to count odds: one pick for each group of its results."""

from bleedout.language.rolls import Thrown
from bleedout.language.spreads import Groups, Probes, Spread
from bleedout.language.work import ROLL_WORK, Work
from bleedout.rules.chance import Replay

ROLLS_A_STEP = 10


class Counted:
    def __init__(self, ways: Spread, probes: Probes, replay: Replay, work: Work) -> None:
        self._ways, self._probes, self._replay, self._work = ways, probes, replay, work

    def roll(self) -> Thrown:
        whole = self._ways.whole
        return self._narrow(whole.told_apart(self._probes), whole.cost)

    def look(self) -> None:
        """Before a new die is offered, so that the choice can depend on the dice that stay."""
        self._narrow(self._ways.by_prospects(self._probes))

    def new_die(self) -> Thrown:
        return self._narrow(self._ways.rerolled().told_apart(self._probes))

    def _narrow(self, groups: Groups, cost: int = 0) -> Thrown:
        self._work.spend(ROLL_WORK)
        chances, spreads = groups
        index = self._replay.pick(chances) if len(chances) > 1 else 0
        # Adding them up is charged whether or not it was remembered.
        for _ in range(0 if index else cost // ROLLS_A_STEP):
            self._replay.work()
        self._ways = spreads[index]
        return self._ways.result()
