"""Actors for The Fantasy Trip, where ST is both strength and health."""

VERSION = "1.2.0"


def actor(figure):
    return {
        "type": "npc" if figure.npc else "character",
        "system": {
            "type": "hero",
            "st": score(figure.health),
            "dx": score(figure.dexterity),
            "iq": score(figure.intelligence),
            "damage": 0,
            "fatigue": 0,
        },
        "items": [*(item(*pair) for pair in figure.items.items()), *map(talent, figure.talents)],
    }


def score(value):
    return {"max": value, "mod": 0, "modFor": {"save": 0}}


def item(name, quantity=1, location="packed"):
    system = {"qty": quantity, "location": location, "defenses": []}
    return {"name": name, "type": "equipment", "system": system}


def armour(name, hits_stopped):
    worn = item(name, location="readied")
    worn["system"]["defenses"] = [{"action": "Worn", "hitsStopped": hits_stopped}]
    return worn


def talent(name):
    return {"name": name, "type": "talent", "system": {"defenses": []}}
