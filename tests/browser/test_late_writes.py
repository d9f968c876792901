"""A write that lands late, fails or is cut off changes nothing."""

import asyncio
import json

import pytest

from tests.browser.game import API
from tests.soak import points
from tests.soak.acts import act
from tests.soak.faults import Fault
from tests.soak.fight import scripted_fight
from tests.soak.scripts import DEAD, DYING, STABLE, hit, rescue, step, undo
from tests.soak.setting import Setting

FALL = hit("Grom", 14, DYING)
SAVE = rescue("Grom", "Brunka", face=1)
TURN = step(act("hand step"))
STAND_UP = step(act("stand up", "player", figure="Brunka"))
ENCOUNTER = (act("new encounter"), act("add combatants"), act("startCombat"))
TUSK = step(act("hit", figure="Lorens", amount=12, details={}))


def late(write, **when):
    """It lands once the next step is over, unless `when` says otherwise."""
    return Fault("late write", f"before {write}", **{"lands_after": 1, **when})


def answer(name, dice=(), **values):
    return step(act("answer", figure=name, values=values), **{name: list(dice)})


@pytest.fixture
def same(browser, daemon):
    """Takes steps, alone or paired with a fault. Every fault must fire and change nothing."""

    async def same(*steps, **setting):
        script = [each if isinstance(each, tuple) else (each, None) for each in steps]
        result = await scripted_fight(browser, daemon, Setting(**setting), script)
        assert result.mismatch == []
        assert result.fired == [fault for _, fault in script if fault]

    return same


async def test_a_late_commit_just_before_the_next_does_not_heal_the_next_blow(same):
    await same(FALL, TURN, (TURN, late("commit", lands_at="before commit")), hit("Grom", 4, DYING))


async def test_a_late_repair_is_itself_repaired(same):
    await same(
        FALL,
        TURN,
        (TURN, late("commit", lands_at=points.DONE)),
        (TURN, late("commit", nth=2)),
        TURN,
    )


async def test_a_late_dose_does_not_spend_what_undo_gave_back(same):
    await same(FALL, (SAVE, late("dose")), undo("Grom"))


async def test_a_late_prone_does_not_floor_a_rescuer_who_stood_up(same):
    await same(FALL, (SAVE, late("prone")), STAND_UP)


async def test_a_late_undo_does_not_raise_a_rescuer_who_knelt_again(same):
    await same(FALL, SAVE, (undo("Grom"), late("prone")), SAVE)


async def test_a_deposed_leader_does_not_go_on_with_an_old_event(same):
    await same(FALL, (SAVE, Fault("deposed", "before dose", lands_after=1)), undo("Grom"))


async def test_a_late_defeated_mark_does_not_outlast_an_undone_death(same):
    await same(step(*ENCOUNTER), (hit("Grom", 14, DEAD), late("defeated")), undo("Grom"))


async def test_a_late_card_stays_struck(same):
    await same((FALL, late("card")), undo("Grom"), duplicate_id="replace")


async def test_a_late_card_does_not_ask_an_answered_question_again(same):
    answered = answer("Lorens", [1], type="piercing")
    await same((TUSK, late("card")), answered, ruleset="glog", system="glog2d6")


async def test_a_late_score_does_not_erase_a_newer_one(same):
    await same(
        step(act("override", figure="Grom", action="set_clock", values={"rounds": 3})),
        step(act("override", figure="Lorens", action="set_death_dice", values={"death_dice": 1})),
        step(act("action", figure="Grom", action="rescue", helper="Lorens")),
        (answer("Grom", [6], score_int=8), late("score", lands_after=2)),
        step(act("action", figure="Lorens", action="exert")),
        answer("Lorens", [1], score_con=9),
        ruleset="glog",
        system="glog2d6",
    )


async def test_a_round_counts_though_the_start_of_its_encounter_is_not_yet_saved(same):
    await same(
        FALL, (step(*ENCOUNTER, act("nextRound")), Fault("fail", "before turn")), system="dnd5e"
    )


async def test_a_journey_that_is_cut_off_and_sent_again_still_halts(same):
    journey = act("party", action="ride", figures=["Grom", "Brunka"], values={"days": 5})
    await same(
        hit("Grom", 14, STABLE),
        hit("Brunka", 15, STABLE),
        (step(journey, Grom=STABLE + DEAD, Brunka=STABLE * 5), Fault("cut", "after card")),
    )


async def test_a_late_catching_up_card_is_taken_down(play):
    game = await play()
    backlog = json.dumps({"format": 1, "turn": 0, "figures": []})
    message = {"content": "Catching up", "flags": {"bleedout": {"catchUp": backlog}}}
    await game.run("async (message) => void await ChatMessage.create(message)", message)
    assert game.messages("catchUp") == []


async def test_a_blow_that_crosses_a_commit_stays_on_the_sheet_while_a_question_waits(play):
    game = await play(players=1, rules={"rolls": "owner"})
    committing, struck = asyncio.Event(), asyncio.Event()

    async def hold_the_commit(write):
        if points.kind_of(write) == "commit":
            committing.set()
            await struck.wait()

    game.table.intercept(hold_the_commit)
    await game.players[0].eval(f"{API}.hit(standin.actor('Grom'), 14)")
    await committing.wait()
    await game.players[0].eval(f"{API}.hit(standin.actor('Grom'), 2)")
    struck.set()
    await game.settle()
    assert game.state("Grom")["question"]
    assert game.world.actor("Grom")["system"]["damage"] == 16
