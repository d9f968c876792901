"""Actors for Dungeon Crawl Classics."""

VERSION = "0.70.46"


def actor(figure):
    scores = {
        "str": figure.strength,
        "agl": figure.dexterity,
        "sta": figure.constitution,
        "int": figure.intelligence,
        "lck": 11,
    }
    return {
        "type": "NPC" if figure.npc else "Player",
        "system": {
            "attributes": {"hp": {"value": figure.health, "max": figure.health}},
            "abilities": {key: {"value": value, "max": value} for key, value in scores.items()},
            "details": {"level": {"value": 2}},
        },
        "items": [item(*pair) for pair in figure.items.items()],
    }


def item(name, quantity=1):
    return {"name": name, "type": "equipment", "system": {"quantity": quantity}}
