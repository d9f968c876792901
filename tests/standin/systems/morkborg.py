"""Actors for MÖRK BORG, whose abilities are bonuses."""

VERSION = "5.0.0"


def actor(figure):
    scores = {
        "strength": figure.strength,
        "agility": figure.dexterity,
        "toughness": figure.constitution,
        "presence": figure.intelligence,
    }
    return {
        "type": "creature" if figure.npc else "character",
        "system": {
            "hp": {"value": figure.health, "max": figure.health},
            "abilities": {key: {"value": (value - 10) // 2} for key, value in scores.items()},
        },
        "items": [item(*pair) for pair in figure.items.items()],
    }


def item(name, quantity=1, carried=True):
    return {"name": name, "type": "misc", "system": {"quantity": quantity, "carried": carried}}
