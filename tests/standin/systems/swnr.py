"""Actors for Stars Without Number, where a score is the sum of several fields."""

from .scores import six_values

VERSION = "2.3.0"


def actor(figure):
    system = {"health": {"value": figure.health, "max": figure.health}}
    return {
        "type": "npc" if figure.npc else "character",
        "system": system if figure.npc else {**system, "stats": six_values(figure, "base")},
        "items": [item(*pair) for pair in figure.items.items()],
    }


def item(name, quantity=1):
    return {"name": name, "type": "item", "system": {"quantity": quantity, "location": "stowed"}}
