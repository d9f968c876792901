"""The statuses that tables give. They go with a figure from one ruleset to the next."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from pydantic import ValidationError

from bleedout.model.base import Count, Name
from bleedout.model.cards import Text, public, text
from bleedout.model.data import Frozen, Mutable, from_data
from bleedout.model.table import STATUSES, folded
from bleedout.model.view import Effect
from bleedout.rules.ruleset import OptionsT, Ruleset


class HeldStatus(Frozen):
    name: Name
    gained: Count
    # None lasts until the rules clear it.
    rounds: Count | None


class InjuryNotes(Mutable):
    statuses: tuple[HeldStatus, ...] = ()


NotesT = TypeVar("NotesT", bound=InjuryNotes)


class HoldsStatuses(Ruleset[OptionsT, NotesT]):
    def come_round(self) -> None:
        """A row's rounds of unconsciousness have passed."""
        if self.figure.condition == "unconscious" and self.can_stand():
            self.figure.condition = "up"

    def untimed_words(self) -> tuple[str, str]:
        """The keys that say how long a status with no rounds lasts: on a card, and on a token."""
        return "injury.afflicted", "injury.lasts"

    def inherit(self, is_kin: Callable[[str], bool]) -> None:
        self.figure.ruled_by = self.recent_rules
        held: dict[str, HeldStatus] = {}
        for id, notes in self.figure.notes.items():
            # A ruleset written in Python may keep something else under this name.
            with suppress(ValidationError):
                given = from_data(InjuryNotes, {"statuses": notes.get("statuses", [])}).statuses
                held |= {each.name: each for each in given}
                self.keep_notes(id, {key: notes[key] for key in notes if key != "statuses"})
        super().inherit(is_kin)
        self.notes.statuses = tuple(held.values())

    def outlast_rounds(self) -> None:
        """Any longer span of time ends the statuses that last for some rounds."""
        timed = [each for each in self.notes.statuses if each.rounds]
        self.notes.statuses = tuple(each for each in self.notes.statuses if not each.rounds)
        if any(folded(each.name) == "unconscious" for each in timed):
            self.come_round()

    def afflict(self, name: str, rounds: int | None) -> None:
        """A second helping of a status never shortens the first."""
        held = {each.name: each for each in self.notes.statuses}
        old = held.get(name)
        if not (old and rounds and (old.rounds is None or old.rounds > rounds)):
            held[name] = HeldStatus(name=name, gained=self.moment.turn, rounds=rounds)
        self.notes.statuses = tuple(held.values())
        key = "glog.afflictedFor" if rounds else self.untimed_words()[0]
        self.tell(key, status=status_name(name), count=rounds or 0)

    def wear_off(self) -> None:
        """Call this at the end of each turn. A status doesn't count the turn that it came in."""
        kept, wakes = [], False
        for status in self.notes.statuses:
            if status.rounds is None or status.gained == self.moment.turn:
                kept.append(status)
            elif status.rounds > 1:
                kept.append(replace(status, rounds=status.rounds - 1))
            else:
                wakes |= folded(status.name) == "unconscious"
        self.notes.statuses = tuple(kept)
        if wakes:
            self.come_round()

    @property
    def has_timed_status(self) -> bool:
        """If so, the view must be ticking."""
        timed = any(status.rounds is not None for status in self.notes.statuses)
        return timed and self.figure.condition != "dead"

    def status_effects(self) -> Iterator[Effect]:
        for status in () if self.figure.condition == "dead" else self.notes.statuses:
            name, known = status.name, status.name in STATUSES
            lasts = self.untimed_words()[1] if status.rounds is None else "glog.lasts.rounds"
            meaning = text(f"glog.status.{name if known else 'other'}.reminder")
            yield Effect(
                id=f"status-{name}",
                name=status_name(name),
                reminder=public(text(lasts, meaning=meaning, count=status.rounds or 0)),
                icon=name if known else "status",
                status=name,
                removable=True,
            )

    def lift(self, effect: str) -> None:
        super().lift(effect)
        self.notes.statuses = tuple(s for s in self.notes.statuses if f"status-{s.name}" != effect)


def status_name(name: str) -> Text:
    return text(f"glog.status.{name}.name") if name in STATUSES else text("asTyped", text=name)
