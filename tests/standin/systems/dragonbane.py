"""Actors for Dragonbane, where a character's maximum HP is its CON."""

VERSION = "3.2"


def actor(figure):
    system = {"hitPoints": {"value": figure.health, "base": figure.health}}
    if not figure.npc:
        scores = {
            "str": figure.strength,
            "con": figure.health,
            "agl": figure.dexterity,
            "int": figure.intelligence,
        }
        system["attributes"] = {key: {"base": value} for key, value in scores.items()}
    return {
        "type": "monster" if figure.npc else "character",
        "system": system,
        "items": [item(*pair) for pair in figure.items.items()],
    }


def item(name, quantity=1):
    return {"name": name, "type": "item", "system": {"quantity": quantity, "storage": False}}
