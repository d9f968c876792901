"""The answers of a scenario's steps."""

from bleedout.model.questions import DECLINE, Blank
from bleedout.scenario.keys import ScenarioError, shown


class ScriptedAnswers:
    """Gives the answers that a step lists, or declines every offer if it lists none."""

    def __init__(self, answers: list[str | int] | None = None) -> None:
        self._given, self._left = answers, list(answers or ())

    def to(self, offer: Blank) -> str | int:
        if offer.kind == "number" and not (self._left and isinstance(self._left[0], int)):
            return offer.high
        values = [choice.value for choice in offer.choices]
        allowed = ", ".join(values) or f"{offer.low} to {offer.high}"
        if self._given is None and DECLINE in values:
            return DECLINE
        if not self._left:
            cause = "missing" if self._given is None else "too few"
            raise ScenarioError(f"answers: {cause}. The step offers {allowed}.")
        if not offer.fits(answer := self._left.pop(0)):
            raise ScenarioError(f"answers: {shown(answer)} wasn't offered, only {allowed}.")
        return answer

    def check(self) -> None:
        if self._given and self._left:
            made = len(self._given) - len(self._left)
            raise ScenarioError(
                f"answers: too many. The step takes {made}, not {len(self._given)}."
            )
