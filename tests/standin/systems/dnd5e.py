"""Actors for D&D 5e. A character's maximum HP isn't stored: it comes from its class."""

from .scores import six_scores

VERSION = "5.3.3"


def actor(figure):
    hp = {"value": figure.health, "max": figure.health if figure.npc else None, "temp": None}
    items = [*(item(*pair) for pair in figure.items.items()), *map(talent, figure.talents)]
    if not figure.npc:
        rolled = figure.health - (figure.constitution - 10) // 2
        fighter = {"levels": 1, "hitPoints": rolled}
        items.append({"name": "Fighter", "type": "class", "system": fighter})
    return {
        "type": "npc" if figure.npc else "character",
        "system": {
            "attributes": {"hp": hp | {"tempmax": 0}, "death": {"success": 0, "failure": 0}},
            "abilities": {key: {"value": value} for key, value in six_scores(figure).items()},
        },
        "items": items,
    }


def item(name, quantity=1):
    uses = {"max": "10" if name == "Healer's Kit" else "1", "spent": 0, "autoDestroy": True}
    system = {"type": {"value": "potion"}, "quantity": quantity, "uses": uses}
    return {"name": name, "type": "consumable", "system": system}


def talent(name):
    return {"name": name, "type": "feat", "system": {}}
