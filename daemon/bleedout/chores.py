"""Work that no one is waiting for, put off until a lull so that replies go first."""

import asyncio
from collections.abc import Callable

LULL_SECONDS = 0.005
MOST_WAITING = 64


class Chores:
    def __init__(self) -> None:
        self._waiting: list[Callable[[], object]] = []

    def add(self, chore: Callable[[], object]) -> None:
        self._waiting.append(chore)
        if len(self._waiting) == 1:
            self._wait_for_lull()

    def finish(self) -> None:
        due, self._waiting = self._waiting, []
        for chore in due:
            chore()

    def _wait_for_lull(self) -> None:
        asyncio.get_running_loop().call_later(LULL_SECONDS, self._look, len(self._waiting))

    def _look(self, waiting_before: int) -> None:
        if waiting_before < len(self._waiting) < MOST_WAITING:
            self._wait_for_lull()
        else:
            self.finish()
