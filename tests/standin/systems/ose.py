"""Actors for Old-School Essentials, where monsters have no scores."""

from .scores import six_scores

VERSION = "2.2.2"


def actor(figure):
    system = {"hp": {"hd": "1d8", "value": figure.health, "max": figure.health}}
    if not figure.npc:
        scores = six_scores(figure)
        system["scores"] = {key: {"value": value, "bonus": 0} for key, value in scores.items()}
        system["details"] = {"level": 1}
    return {
        "type": "monster" if figure.npc else "character",
        "system": system,
        "items": [*(item(*pair) for pair in figure.items.items()), *map(talent, figure.talents)],
    }


def item(name, quantity=1):
    return {"name": name, "type": "item", "system": {"quantity": {"value": quantity, "max": 0}}}


def talent(name):
    return {"name": name, "type": "ability", "system": {}}
