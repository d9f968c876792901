"""What counting needs of a ruleset. `Ruleset` calls this package, so it can't be named here."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar, Protocol, Self

from bleedout.model.figure import Blow, Figure, Helper
from bleedout.model.table import Table
from bleedout.model.view import Action, Score, View
from bleedout.rules.moment import Moment


class Playable(Protocol):
    id: ClassVar[str]
    actions: ClassVar[tuple[Action, ...]]
    turn_notes: ClassVar[tuple[str, ...] | None]
    notes_type: Any
    moment: Moment
    figure: Figure
    notes: Any
    options: Any
    tables: Mapping[str, Table]

    def __init__(self, moment: Moment, options: Any, tables: Mapping[str, Table]) -> None: ...

    def wound(self, blow: Blow) -> None: ...

    def own_turn(self) -> None: ...

    def end_turn(self) -> None: ...

    def take_over(self) -> None: ...

    def copy(self) -> Self: ...

    def act(self, action: str, values: Mapping[str, Any]) -> None: ...

    def view(self) -> View: ...

    def forget_words(self) -> None: ...

    def survival(self, helper: Helper | None) -> Fraction: ...

    def settled(self) -> Figure: ...

    @property
    def scores(self) -> dict[str, int]: ...

    @classmethod
    def declared_scores(cls) -> tuple[Score, ...]: ...

    @classmethod
    def item_names(cls, options: Any) -> dict[str, str]: ...
