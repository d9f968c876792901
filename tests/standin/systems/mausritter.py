"""Actors for Mausritter. Its items have no quantity, and `hits` is not its HP."""

VERSION = "0.3.1"


def actor(figure):
    scores = {"strength": figure.strength, "dexterity": figure.dexterity, "will": 10}
    return {
        "type": "creature" if figure.npc else "character",
        "system": {
            "health": {"value": figure.health, "min": 0, "max": figure.health},
            "hits": {"value": 2, "max": 2},
            **({} if figure.npc else {"level": {"value": 1, "xp": 0}}),
            "stats": {key: {"value": value, "max": value} for key, value in scores.items()},
        },
        "items": [{"name": name, "type": "item", "system": {}} for name in figure.items],
    }
