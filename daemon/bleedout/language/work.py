"""Limits the work of one event, so that no rule file can hang a fight."""

from bleedout.model.questions import Refusal
from bleedout.rules.moment import Moment

# The unit is about what a short formula takes.
MOST_WORK = 5_000
STEP_WORK = 5
ROLL_WORK = 25
# For all the timers that end in one span of time, each of which may take as much as an event.
MOST_WORK_WAITING = 40 * MOST_WORK
# Whoever counts odds is told of each such amount.
WORK_A_STEP = 100


class Work:
    def __init__(self, moment: Moment) -> None:
        self.moment, self._work, self._work_before = moment, 0, 0

    def spend(self, amount: int) -> None:
        if (self._work + amount) // WORK_A_STEP > self._work // WORK_A_STEP:
            self.moment.source.work()
        self._work += amount
        if self._work - self._work_before > MOST_WORK:
            raise Refusal("ruleFile.endless")

    def afresh(self) -> None:
        if self._work > MOST_WORK_WAITING:
            raise Refusal("ruleFile.refused.longWait")
        self._work_before = self._work
