"""Actors for GLOG 2d6, where scores run from 2 to 12 and the stored modifiers go stale."""

import math

from .scores import six_scores

VERSION = "1.0.24"


def actor(figure):
    attributes = {
        key: {"value": math.ceil(value / 1.5), "mod": 0}
        for key, value in six_scores(figure).items()
    }
    return {
        # Later builds have no `npc`, so a monster is a character that no player owns.
        "type": "character",
        "system": {
            "hp": {"value": figure.health, "max": figure.health},
            "attributes": attributes,
            "details": {"level": 1},
        },
        "items": [*(item(*pair) for pair in figure.items.items()), *map(talent, figure.talents)],
    }


def item(name, quantity=1):
    return {"name": name, "type": "gear", "system": {"quantity": quantity, "slots": 1}}


def talent(name):
    return {"name": name, "type": "feature", "system": {"active": True}}
