"""Actors for Swords & Wizardry, where NPCs have no scores."""

from .scores import six_values

VERSION = "3.2.1"


def actor(figure):
    system = {"hp": {"value": figure.health, "min": 0, "max": figure.health}}
    if not figure.npc:
        system |= {"abilities": six_values(figure), "level": {"value": 1}}
    return {
        "type": "npc" if figure.npc else "character",
        "system": system,
        "items": [item(*pair) for pair in figure.items.items()],
    }


def item(name, quantity=1):
    return {"name": name, "type": "item", "system": {"quantity": quantity}}
