"""Dice and questions that wait, when the next host has never heard of them."""

from dataclasses import replace

import pytest

from bleedout.engine import events
from bleedout.storage.journal import Journal
from tests.engine.game import Ally, Game, dying_grom

OWNER = events.Sender(owner=True)


def answer(game, pending, *dice, by=OWNER, ally=None):
    blank = game.state.question.question.blanks[0].name
    click = game.click(events.Answer, game.state.card, by, values={blank: "roll"})
    return game.send(click, dice, ally=ally, pending=pending)


def asked_to_roll():
    game = Game("tft", rolls="owner")
    return game, game.send(game.event(events.Wound, amount=17)).pending


def test_a_held_death_keeps_its_dice_past_other_events_and_on_a_new_host():
    game = Game("tft")
    blow = game.event(events.Wound, amount=17)
    held = game.send(blow, (6, 6, 6), mode="backlog")
    game.journal = Journal()
    pending = game.send(game.event(events.Refresh), pending=held.pending).pending
    assert game.send(blow, pending=pending).pending is None
    assert game.figure.condition == "dead"


def test_a_waiting_roll_is_made_at_the_first_press_and_only_once():
    game, pending = asked_to_roll()
    asking, game.journal = game.state, Journal()
    assert answer(game, pending, 3, 3, 4).pending is None
    assert game.now == (-4, "dying")
    game.state = asking
    assert answer(game, pending).result.dropped.key == "refused.unknownQuestion"


def test_a_rescue_that_was_begun_goes_on():
    game, ally = dying_grom(), Ally(iq=14)
    game.use("tft", rolls="owner")
    pending = game.send(game.action("rescue"), ally=ally).pending
    game.journal = Journal()
    dice = [1] * game.state.question.question.blanks[0].dice
    answer(game, pending, *dice, by=events.Sender(helper=True), ally=ally)
    assert game.figure.condition == "stable"


@pytest.mark.parametrize("refreshed", [False, True])
def test_dice_that_a_player_writes_into_a_question_do_not_count(refreshed):
    game, pending = asked_to_roll()
    edited = game.state.question.model_copy(update={"answers": {"dice1": [1, 1, 1]}})
    game.state, game.journal = replace(game.state, question=edited), Journal()
    if refreshed:
        pending = game.send(game.event(events.Refresh), pending=pending).pending
    assert answer(game, pending).result.dropped.key == "refused.unknownQuestion"


def test_a_host_that_is_returned_to_follows_what_happened_on_the_other():
    game = Game("tft")
    blow, first = game.event(events.Wound, amount=17), game.journal
    game.send(blow, (3, 3, 4), lost=True)
    game.journal = Journal()
    game.refresh()
    pending = game.send(blow, (6, 6, 6), mode="backlog").pending
    game.journal = first
    game.send(blow, pending=pending)
    assert game.figure.condition == "dead"


def test_damaged_text_counts_as_missing():
    game = Game("tft")
    assert game.send(game.event(events.Wound, amount=17), (3, 3, 4), pending="[{").pending is None
    assert game.now == (-4, "dying")
