"""`python -m benchmarks.odds` prints how long a card waits for its odds, under each ruleset."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from random import Random
from time import perf_counter
from typing import Any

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
# The slowest 5e character to count. With disadvantage, whether to spend Inspiration on a new die
# depends on the other d20 and on every bonus die.
LIFESAVERS: dict[str, Any] = {
    "scores": {"lucky": 1, "relentless_rage": 1, "save_edge": -1, "save_min": 2},
    "counters": {"inspiration": 1, "relentless_endurance": 1},
    "dice": {"save_dice": "1d4 - 1d4 + 1d8", "con_save_dice": "1d4 - 1d4 + 1d8"},
}
CASES: dict[str, tuple[str, dict[str, Any]]] = {f"`{id}`": (id, {}) for id in RULESETS}
CASES["`5e`, at its worst"] = "5e", LIFESAVERS


def slowest_cards(case: str) -> tuple[float, float]:
    """The slowest event in a new process, and then in as many more fights with other dice."""
    ruleset, features = CASES[case]
    scores = RULESETS[ruleset].declared_scores()
    usual = {score.name: min(12, score.high) for score in scores if not score.optional}
    sheet = Sheet(
        name="Grom",
        hp=HP,
        max_hp=HP,
        **{**features, "scores": usual | features.get("scores", {})},
    )
    random = Random(1)
    with closing(Journal()) as journal:
        engine = Engine("bench/mark", journal, shipped, random_roller(random))
        engine.receive(SetRules(ref=0, ruleset=ruleset, stamp="odds"))
        first, warm = (
            max(
                seconds
                for number in range(start, start + FIGHTS)
                for seconds in _fight(engine, journal, sheet, random, 20 * number)
            )
            for start in (0, FIGHTS)
        )
    return first, warm


def _fight(
    engine: Engine, journal: Journal, sheet: Sheet, random: Random, turn: int
) -> Iterator[float]:
    """The time of each event, from a fall until turns no longer matter."""
    amount, state, present = HP + random.randrange(4), None, turn
    event: events.Event = events.Wound(id=f"blow-{turn}", turn=turn, amount=amount, type="slashing")
    while present < turn + 20:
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
        answer = engine.receive(request)
        yield perf_counter() - started
        assert isinstance(answer.reply, Resolved) and answer.record
        state, view = answer.reply.result.state, answer.reply.result.view
        if state.question and state.question.question.offer:
            # The answer needs the dice that came before it.
            journal.store(engine.world, answer.record, answer.stage)
            [blank] = state.question.question.blanks
            assert all(choice.odds for choice in blank.choices)
            event = events.Answer(
                id=f"answer-{state.revision}",
                turn=present,
                by=events.Sender(gm=True),
                revision=state.card,
                values={blank.name: random.choice(blank.choices).value},
            )
        elif view.ticking:
            sheet = sheet.model_copy(
                update={"counters": {x: view.counters[x] for x in sheet.counters}}
            )
            event, present = events.EndTurn(id=f"turn-{present}", turn=present), present + 1
        else:
            return


def main() -> None:
    print(
        "| Ruleset | Slowest card at first | Slowest once warm | Met |\n| --- | --- | --- | --- |"
    )
    # A new process for each, so that the first card pays for every import.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for case, (first, warm) in zip(CASES, pool.map(slowest_cards, CASES), strict=True):
            met = "yes" if first < FIRST_SECONDS and warm < WARM_SECONDS else "**no**"
            print(f"| {case} | {first * 1000:.0f} ms | {warm * 1000:.1f} ms | {met} |")
    print(f"\nTargets: {FIRST_SECONDS:g} s at first, and {WARM_SECONDS * 1000:g} ms once warm.")


if __name__ == "__main__":
    main()
