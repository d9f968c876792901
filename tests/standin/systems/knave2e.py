"""Actors for Knave 2e, whose abilities are bonuses, and whose monsters have none."""

VERSION = "0.4.0"


def actor(figure):
    system = {"hitPoints": {"value": figure.health, "max": figure.health}}
    if not figure.npc:
        names = ("strength", "dexterity", "constitution", "intelligence")
        bonuses = {name: max(0, getattr(figure, name) - 10) for name in names}
        system["abilities"] = {name: {"value": bonus} for name, bonus in bonuses.items()}
    return {
        "type": "monster" if figure.npc else "character",
        "system": system,
        "items": [item(*pair) for pair in figure.items.items()],
    }


def item(name, quantity=1):
    return {"name": name, "type": "equipment", "system": {"quantity": quantity}}
