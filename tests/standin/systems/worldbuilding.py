"""Actors for Simple Worldbuilding, where users invent every attribute."""

VERSION = "0.8.2"
# The sample world's GM saved these under 1.1.0, which goes on guessing the scores.
PATHS = {
    "hp": "system.health.value",
    "max": "system.health.max",
    "quantity": "system.quantity",
    "belowZero": True,
    "scores": {},
}
SETTINGS = {"bleedout.sheet": {"format": 1, "paths": PATHS}}


def actor(figure):
    scores = {"str": figure.strength, "dex": figure.dexterity, "con": figure.constitution}
    stats = {
        key: {"value": value, "label": key.upper(), "dtype": "Number", "group": "stats"}
        for key, value in scores.items()
    }
    # Left as text and outside the group, as a user might.
    intelligence = {"value": str(figure.intelligence), "label": "INT", "dtype": "String"}
    return {
        "type": "character",
        "system": {
            "health": {"value": figure.health, "min": 0, "max": figure.health},
            "attributes": {"stats": stats, "int": intelligence},
            "groups": {"stats": {"key": "stats", "label": "Stats", "dtype": "Number"}},
        },
        "items": [*(item(*pair) for pair in figure.items.items()), *map(talent, figure.talents)],
    }


def item(name, quantity=1):
    system = {"quantity": quantity, "attributes": {}, "groups": {}}
    return {"name": name, "type": "item", "system": system}


def talent(name):
    return item(name)
