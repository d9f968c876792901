"""Actors for Basic Fantasy, where monsters have no scores."""

from .scores import six_values

VERSION = "r15"


def actor(figure):
    system = {"hitPoints": {"value": figure.health, "max": figure.health}}
    if not figure.npc:
        system |= {"abilities": six_values(figure), "level": {"value": 1}}
    return {
        "type": "monster" if figure.npc else "character",
        "system": system,
        "items": [item(*pair) for pair in figure.items.items()],
    }


def item(name, quantity=1):
    return {"name": name, "type": "item", "system": {"quantity": {"value": quantity}}}
