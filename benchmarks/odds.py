"""`python -m benchmarks.odds` prints how long a card waits for its odds, under each ruleset."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from random import Random
from time import perf_counter

from bleedout.engine import events
from bleedout.engine.dispatch import Engine
from bleedout.engine.protocol import Request, Resolved, SetRules
from bleedout.model.dice import random_roller
from bleedout.model.figure import Sheet
from bleedout.rulesets.catalogue import RULESETS
from bleedout.storage.journal import Journal
from bleedout.storage.shipped import shipped

FIGHTS = 100
HP = 9
FIRST_SECONDS = 1.0
WARM_SECONDS = 0.05


def slowest_cards(ruleset: str) -> tuple[float, float]:
    """The slowest event in a new process, and then in as many more fights with other dice."""
    scores = RULESETS[ruleset].declared_scores()
    sheet = Sheet(
        name="Grom",
        hp=HP,
        max_hp=HP,
        scores={score.name: min(12, score.high) for score in scores if not score.optional},
    )
    random = Random(1)
    with closing(Journal()) as journal:
        engine = Engine("bench/mark", journal, shipped, random_roller(random))
        engine.receive(SetRules(ref=0, ruleset=ruleset, stamp="odds"))
        first, warm = (
            max(
                seconds
                for number in range(FIGHTS)
                for seconds in _fight(
                    engine, sheet, HP + random.randrange(4), 20 * (start + number)
                )
            )
            for start in (0, FIGHTS)
        )
    return first, warm


def _fight(engine: Engine, sheet: Sheet, amount: int, turn: int) -> Iterator[float]:
    """The time of each event, from a fall until turns no longer matter."""
    event: events.Event = events.Wound(id="blow", turn=turn, amount=amount, type="slashing")
    state = None
    for present in range(turn, turn + 20):
        request = Request(
            ref=0,
            uuid="Actor.grom",
            count=state.count if state else 0,
            state=state,
            sheet=sheet,
            seen=None,
            event=event,
            present=present,
        )
        started = perf_counter()
        reply = engine.receive(request).reply
        yield perf_counter() - started
        assert isinstance(reply, Resolved)
        if not reply.result.view.ticking:
            return
        state, event = reply.result.state, events.EndTurn(id=f"turn-{present}", turn=present)


def main() -> None:
    print(
        "| Ruleset | Slowest card at first | Slowest once warm | Met |\n| --- | --- | --- | --- |"
    )
    # A new process for each, so that the first card pays for every import.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for ruleset, (first, warm) in zip(RULESETS, pool.map(slowest_cards, RULESETS), strict=True):
            met = "yes" if first < FIRST_SECONDS and warm < WARM_SECONDS else "**no**"
            print(f"| `{ruleset}` | {first * 1000:.0f} ms | {warm * 1000:.1f} ms | {met} |")
    print(f"\nTargets: {FIRST_SECONDS:g} s at first, and {WARM_SECONDS * 1000:g} ms once warm.")


if __name__ == "__main__":
    main()
