"""The sample party, in terms that any game system can build an actor from."""

import copy
from dataclasses import dataclass, field


@dataclass
class Figure:
    name: str
    health: int
    strength: int = 10
    dexterity: int = 10
    constitution: int = 10
    intelligence: int = 10
    items: dict[str, int] = field(default_factory=dict)
    talents: tuple[str, ...] = ()
    npc: bool = False


PARTY = [
    (Figure("Grom", 13, strength=13, intelligence=9, constitution=12), "Player 1", (2, 2)),
    (Figure("Brunka", 14, strength=14, intelligence=8, items={"Deathbane": 1}), "Player 2", (3, 2)),
    (Figure("Lorens", 4, constitution=13, dexterity=12), "Player 1", (6, 5)),
    (Figure("Shuren", 5), "Player 2", (7, 5)),
]
GOBLIN = Figure("Goblin", 6, strength=6, intelligence=7, npc=True)


def build(system, figure):
    return {"name": figure.name, "img": f"portraits/{figure.name}.svg", **system.actor(figure)}


def add_settings(world, system):
    """What a GM of this system has had to confirm."""
    world.settings |= copy.deepcopy(getattr(system, "SETTINGS", {}))


def add_party(world, system):
    add_settings(world, system)
    for figure, owner, square in PARTY:
        world.add_actor(build(system, figure), owner=owner, at=square)
    goblin = world.add_actor(build(system, GOBLIN), linked=False)
    for number in (1, 2, 3):
        world.add_token(goblin, (9 + number, 2), name=f"Goblin {number}")
