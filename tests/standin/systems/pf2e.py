"""Actors for Pathfinder 2e, as far as hit points go."""

VERSION = "6.0.0"


def actor(figure):
    hp = {"value": figure.health, "max": figure.health}
    return {"type": "npc" if figure.npc else "character", "system": {"attributes": {"hp": hp}}}
