"""Actors for GURPS, where an attribute's stored value is stale and its import is the true one."""

VERSION = "0.18.22"


def actor(figure):
    scores = {
        "ST": figure.strength,
        "DX": figure.dexterity,
        "IQ": figure.intelligence,
        "HT": figure.constitution,
        "WILL": 10,
    }
    return {
        "type": "enemy" if figure.npc else "character",
        "system": {
            "attributes": {key: {"import": value, "value": 10} for key, value in scores.items()},
            "HP": {"value": figure.health, "min": 0, "max": figure.health},
            "FP": {"value": 10, "min": 0, "max": 10},
        },
        "items": [item(*pair) for pair in figure.items.items()],
    }


def item(name, quantity=1):
    return {"name": name, "type": "equipment", "system": {"eqt": {"count": quantity}}}
