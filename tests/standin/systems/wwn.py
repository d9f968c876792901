"""Actors for Worlds Without Number.

Version 1 keeps scores under `scores` and version 2 under `abilities`. Each one's model drops the
other's.
"""

from .scores import six_values

VERSION = "2.0.0-alpha2"


def actor(figure):
    system = {"hp": {"value": figure.health, "max": figure.health}}
    if not figure.npc:
        system |= {"scores": six_values(figure), "abilities": six_values(figure)}
    return {
        "type": "monster" if figure.npc else "character",
        "system": system,
        "items": [item(*pair) for pair in figure.items.items()],
    }


def item(name, quantity=1):
    """As its compendium has them: neither readied nor stowed."""
    system = {"quantity": quantity, "equipped": False, "stowed": False}
    return {"name": name, "type": "item", "system": {**system, "charges": {"value": 0, "max": 0}}}


def skill(name, level):
    return {"name": name, "type": "skill", "system": {"ownedLevel": level}}
