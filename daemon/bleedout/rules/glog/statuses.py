"""Statuses and Death Dice as they show on a token."""

from typing import get_args

from bleedout.rules.cards import Text, text
from bleedout.rules.glog.notes import HeldStatus
from bleedout.rules.tables import Status
from bleedout.rules.view import Effect

KNOWN = frozenset(get_args(Status))
MOST_DICE_DRAWN = 12


def status_name(name: str) -> Text:
    return text(f"glog.status.{name}.name") if name in KNOWN else text("asTyped", text=name)


def status_effect(status: HeldStatus) -> Effect:
    name, rounds = status.name, status.rounds
    known = name in KNOWN
    lasts = "glog.lasts.untilCleared" if rounds is None else "glog.lasts.rounds"
    meaning = text(f"glog.status.{name if known else 'other'}.reminder")
    return Effect(
        id=f"status-{name}",
        name=status_name(name),
        reminder=text(lasts, meaning=meaning, count=rounds or 0),
        icon=name if known else "status",
        status=name if known else None,
        removable=True,
    )


def death_dice_effect(count: int) -> Effect:
    return Effect(
        id="death-dice",
        name=text("glog.deathDice", count=count),
        reminder=text("glog.deathDiceReminder"),
        icon=f"death-dice-{count if count <= MOST_DICE_DRAWN else 'many'}",
    )


def longer(held: HeldStatus | None, new: HeldStatus) -> HeldStatus:
    """A second helping of a status never shortens the first."""
    if held is None or new.rounds is None:
        return new
    return held if held.rounds is None or held.rounds > new.rounds else new
