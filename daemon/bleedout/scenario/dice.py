"""The dice of a scenario's steps."""

from random import Random

from bleedout.scenario.keys import ScenarioError


class ScriptedDice:
    """Gives the faces that a step lists, or random ones if it lists none."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = Random(seed)
        self._faces: list[int] | None = None
        self._used = 0
        self._fault: str | None = None

    def load(self, faces: list[int] | None) -> None:
        self._faces, self._used, self._fault = faces, 0, None

    def __call__(self, sides: int) -> int:
        self._used += 1
        if self._faces is None or self._used > len(self._faces):
            return self._random.randint(1, sides)
        face = self._faces[self._used - 1]
        if not 1 <= face <= sides:
            self._fault = self._fault or f"dice: a d{sides} can't show {face}."
        return max(1, min(face, sides))

    def check(self) -> None:
        if self._fault:
            raise ScenarioError(self._fault)
        if self._faces is not None and self._used > len(self._faces):
            raise ScenarioError(f"dice: too few. The step rolls more than {len(self._faces)}.")
        if self._faces is not None and self._used < len(self._faces):
            raise ScenarioError(
                f"dice: too many. The step rolls {self._used}, not {len(self._faces)}."
            )
