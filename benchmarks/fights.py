"""The events that are timed: seeded fights, in which every event rolls or makes a card."""

from collections.abc import Iterator
from contextlib import closing
from functools import cache
from itertools import islice
from random import Random

from bleedout.engine import events
from bleedout.engine.dispatch import Engine
from bleedout.engine.protocol import Request, Resolved, SetRules
from bleedout.engine.state import State
from bleedout.model.dice import random_roller
from bleedout.model.figure import Helper, Sheet
from bleedout.storage.journal import Journal
from bleedout.storage.shipped import shipped

RULESETS = ("tft", "glog")
KEY = "benchmark"
PLACEHOLDER = "Actor.0000000000000000"
GM = events.Sender(gm=True)
SHEET = Sheet(name="Grom", hp=13, max_hp=13, scores={"str": 13, "con": 11, "int": 9})
HELPER = Helper(uuid="Actor.brunkabrunkabrun", name="Brunka", scores={"int": 10})


def rules_message(ruleset: str) -> SetRules:
    return SetRules(ref=0, ruleset=ruleset, stamp="benchmark")


def request(state: State | None, event: events.Event) -> Request:
    return Request(
        ref=1,
        uuid=state.uuid if state else PLACEHOLDER,
        count=state.count if state else 0,
        state=state,
        sheet=SHEET,
        seen=None,
        event=event,
        present=event.turn,
        helper=HELPER if isinstance(event, events.Act) else None,
    )


def blow(id: str, turn: int, amount: int) -> events.Wound:
    return events.Wound(id=id, turn=turn, amount=amount, type="slashing")


def next_event(state: State | None, id: str, random: Random) -> events.Event:
    if state is None:
        return blow(id, 0, random.randint(14, 18))
    if state.figure.condition != "dying":
        if random.random() < 0.25:
            return events.Healing(id=id, turn=state.turn, amount=2, magical=True)
        return blow(id, state.turn, random.randint(1, 4))
    if random.random() < 0.5:
        return events.EndTurn(id=id, turn=state.turn)
    return events.Act(id=id, turn=state.turn, by=GM, revision=state.revision, action="rescue")


def engine(ruleset: str, world: str, journal: Journal, random: Random) -> Engine:
    made = Engine(world, journal, shipped, random_roller(random))
    made.receive(rules_message(ruleset))
    return made


def played(ruleset: str) -> Iterator[Request]:
    random, state = Random(1), None
    with closing(Journal()) as journal:
        player = engine(ruleset, f"w/{KEY}", journal, random)
        while True:
            asked = request(state, next_event(state, random.randbytes(8).hex(), random))
            reply = player.receive(asked).reply
            if isinstance(reply, Resolved):
                state = (
                    None if reply.result.state.figure.condition == "dead" else reply.result.state
                )
                if reply.result.card:
                    yield asked


@cache
def templates(ruleset: str) -> list[str]:
    return [each.model_dump_json() for each in islice(played(ruleset), 500)]


def frames(ruleset: str, random: Random) -> Iterator[str]:
    """Each is about a new figure, so that the daemon never takes it for a repeat."""
    while True:
        for template in random.sample(templates(ruleset), len(templates(ruleset))):
            yield template.replace(PLACEHOLDER, f"Actor.{random.randbytes(8).hex()}")
