"""The game systems that the shared suite runs over, and a person's ways of using them."""

import json
from dataclasses import dataclass, replace

import pytest

from tests.browser.game import SCRIPTS

# Three ones are stable at any ST, so true health shows each blow exactly.
SURVIVES = (1, 1, 1)
DEEP = {"death_at": -100}


@dataclass(frozen=True)
class System:
    id: str
    version: str
    generation: int = 13
    health: str = "system.hp.value"
    maximum: str = "system.hp.max"
    dexterity: str = "system.abilities.dex.value"
    quantity: str = "system.quantity"
    stops_at_zero: bool = True
    has_button: bool = True
    # What its damage card says of a blow.
    tells: frozenset[str] = frozenset()

    @property
    def table(self):
        return {"system": self.id, "system_version": self.version, "generation": self.generation}


ATTRIBUTES = {"health": "system.attributes.hp.value", "maximum": "system.attributes.hp.max"}
FANTASY_TRIP = System(
    "fantasy-trip",
    "1.3.0",
    generation=14,
    health="system.st.value",
    maximum="system.st.max",
    dexterity="system.dx.value",
    quantity="system.qty",
    stops_at_zero=False,
)
WORLDBUILDING = System(
    "worldbuilding",
    "0.8.2",
    health="system.health.value",
    maximum="system.health.max",
    dexterity="system.attributes.stats.dex.value",
    stops_at_zero=False,
    has_button=False,
)
DND5E = System("dnd5e", "5.3.3", **ATTRIBUTES, tells=frozenset({"type", "critical", "maximum"}))
DND5E_6 = replace(DND5E, version="6.0.1", generation=14)
OSE = System(
    "ose",
    "2.2.2",
    dexterity="system.scores.dex.value",
    quantity="system.quantity.value",
    tells=frozenset({"maximum"}),
)
SHADOWDARK = System(
    "shadowdark", "4.0.4", generation=14, **ATTRIBUTES, tells=frozenset({"critical", "maximum"})
)
GLOG2D6_EARLY = System(
    "glog2d6", "1.0.24", dexterity="system.attributes.dex.value", has_button=False
)
GLOG2D6 = replace(
    GLOG2D6_EARLY, version="1.0.343", generation=14, has_button=True, tells=frozenset({"critical"})
)
SYSTEMS = [FANTASY_TRIP, WORLDBUILDING, DND5E, DND5E_6, OSE, SHADOWDARK, GLOG2D6_EARLY, GLOG2D6]


def over(*systems):
    return pytest.mark.parametrize("system", systems, ids=lambda each: f"{each.id}-{each.version}")


either_wrapping = pytest.mark.parametrize("libwrapper", [False, True], ids=["bare", "libwrapper"])


async def do(game, js, dice=(), tab=None):
    """Run statements for their effect."""
    await game.run(f"async () => {{ {js} }}", dice=dice, tab=tab)


async def read(game, name, path):
    return await game.gm.eval(f"standin.actor({name!r}).{path}")


async def statuses(game, name):
    return set(await read(game, name, "statuses"))


async def bar(game, name, text, dice=(), tab=None):
    await do(game, f"await standin.bar({name!r}, {text!r})", dice, tab)


async def card(game, name, formula, faces=(), dice=(), **details):
    """The system rolls `faces` on a card, and the GM applies it. The rules then roll `dice`."""
    details = json.dumps({"formula": str(formula), **details})
    js = f"standin.faces(...{list(faces)}); await standin.card({name!r}, {details})"
    await do(game, js, dice)


async def strike(game, system, name, amount, dice=()):
    """By the damage button, or by the token bar where there is none."""
    if system.has_button:
        await do(game, f"await standin.damage({name!r}, {amount})", dice)
    else:
        await bar(game, name, f"-{amount}", dice)


async def type_health(game, system, name, value, dice=(), tab=None):
    """Make the sheet show this number."""
    changes = {system.health: value}
    if system.id == "fantasy-trip":
        changes = {"system.damage": await read(game, name, system.maximum) - value}
    await game.update(name, changes, dice, tab)


async def answer(game, dice=(), choice=None, **blanks):
    """Fill in the GM's open question."""
    for name, value in blanks.items():
        blank = game.gm.page.locator(f"#chat [data-blank][name={name}]").last
        await (blank.check() if value is True else blank.fill(str(value)))
    button = f"[data-value={choice}]" if choice else "[data-default]"
    await game.press(game.gm, f"#chat [data-press=answer]{button}", dice)


def recorded(game):
    """Every change that was put in an inbox, oldest first."""
    updates = (
        update
        for write in game.table.writes
        if (write.type, write.action) == ("Actor", "update")
        for update in write.data
    )
    inboxes = (each.get("flags", {}).get("bleedout", {}).get("inbox", {}) for each in updates)
    entries = (entry for inbox in inboxes for entry in inbox.values() if isinstance(entry, str))
    return [json.loads(entry)["change"] for entry in entries]


def wound(amount, **details):
    return {"kind": "wound", "amount": amount, **details}


def healing(amount, **details):
    return {"kind": "healing", "amount": amount, **details}


async def defeated(game):
    js = "game.combat.turns.filter((each) => each.isDefeated).map((each) => each.name)"
    return sorted(await game.gm.eval(js))


async def undo(game, kind="undo", name="Grom", **values):
    """As Undo or Correct would, whether it is on a card or in the triage panel."""
    state = game.state(name)
    revision = state["undo"]["revision"]
    click = {"kind": kind, "uuid": state["uuid"], "revision": revision, "values": values}
    js = f"async (click) => (await import('{SCRIPTS}/link/clicks.js')).send(click)"
    assert (await game.run(js, click))["ok"]


async def as_sent(game, name, role="sheet"):
    """What the rules are told of a figure, as a `sheet` or as a `helper`."""
    js = f"async (n) => (await import('{SCRIPTS}/actors/sheet.js')).{role}Of(standin.actor(n))"
    return await game.gm.eval(js, name)
