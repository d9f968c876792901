"""Actors for Cairn, where each ability has a present value and a full one."""

VERSION = "0.23"


def actor(figure):
    scores = {"STR": figure.strength, "DEX": figure.dexterity, "WIL": 10}
    system = {
        "hp": {"value": figure.health, "max": figure.health},
        "abilities": {key: {"value": value, "max": value} for key, value in scores.items()},
        "features": [{"name": name} for name in figure.talents],
    }
    return {
        "type": "npc" if figure.npc else "character",
        "system": system if figure.npc else {**system, "panicked": False},
        "items": [item(*pair) for pair in figure.items.items()],
    }


def item(name, quantity=1, uses=0):
    system = {"quantity": quantity, "uses": {"value": uses, "max": uses}}
    return {"name": name, "type": "item", "system": system}
