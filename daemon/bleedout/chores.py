"""Work that no one is waiting for, kept out of the way of the reply that they are."""

import asyncio
from collections.abc import Callable

SECONDS_LATER = 0.005


class Chores:
    def __init__(self) -> None:
        self._waiting: list[Callable[[], object]] = []

    def add(self, chore: Callable[[], object]) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_later(SECONDS_LATER, self.finish)
        self._waiting.append(chore)

    def finish(self) -> None:
        due, self._waiting = self._waiting, []
        for chore in due:
            chore()
