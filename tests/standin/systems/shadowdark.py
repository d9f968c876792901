"""Actors for Shadowdark, where an NPC has modifiers and no scores."""

from .scores import six_scores

VERSION = "4.0.4"


def actor(figure):
    abilities = {
        key: {"mod": (value - 10) // 2} if figure.npc else {"value": value}
        for key, value in six_scores(figure).items()
    }
    return {
        "type": "NPC" if figure.npc else "Player",
        "system": {
            "attributes": {"hp": {"value": figure.health, "max": figure.health}},
            "abilities": abilities,
            "level": {"value": 1},
        },
        "items": [*(item(*pair) for pair in figure.items.items()), *map(talent, figure.talents)],
    }


def item(name, quantity=1, stashed=False):
    return {"name": name, "type": "Potion", "system": {"quantity": quantity, "stashed": stashed}}


def talent(name):
    return {"name": name, "type": "Talent", "system": {}}
