"""A table's statuses and a rule file's own, held side by side."""

import pytest

from bleedout.engine.state import State
from bleedout.model.data import from_data, to_data, to_json
from bleedout.model.table import Affliction, Loss
from tests.engine.game import Game, table_of

RULE = """
format = 1
id = "mine"
name = "Mine"
tables.wounds = "Wounds"
statuses.dazed = { name = "Reeling", then = { say = "The room stops turning." } }
on.blow = { gain = "dazed", rounds = 2, table = "wounds" }
on.healing = { end = "dazed" }
"""
OWN, TABLES = "held-dazed-1", "status-dazed"


@pytest.fixture
def game():
    game = Game("glog")
    table = table_of(statuses=[Affliction(name="dazed", rounds=1)])
    game.upload(RULE, table=table.model_copy(update={"dice": "1d6"}))
    game.hit(1, 1)
    assert game.effects == [OWN, TABLES]
    return game


def test_two_of_one_name_run_out_each_in_its_own_time(game):
    for left in ([OWN, TABLES], [OWN], []):
        game.end_turn()
        assert game.effects == left
    assert "The room stops turning." in game.card


def test_a_step_ends_only_the_files_own(game):
    game.heal(1)
    assert game.effects == [TABLES]


def test_only_the_tables_goes_to_other_rules_and_the_files_own_waits(game):
    own = game.rules
    game.use("tft")
    game.refresh()
    assert game.effects == [TABLES]
    game.rules = own
    game.refresh()
    assert game.effects == [OWN, TABLES]


def test_those_stored_in_two_lists_are_read_as_they_were(game):
    stored = to_data(game.state) | {"format": 1}
    stored["figure"]["notes"]["mine"] = {
        "statuses": [{"name": "dazed", "gained": 0, "rounds": 1}],
        "held": [{"name": "dazed", "number": 1, "minutes": None, "rounds": 3}],
    }
    notes, game.state = game.notes, from_data(State, stored)
    assert game.notes == notes


def test_a_row_is_told_in_no_other_rulesets_words():
    row = {"statuses": [Affliction(name="mute", rounds=2)], "injury": "A scar"}
    table = table_of(**row, losses=[Loss(score="dex", amount=1)])
    game = Game("glog")
    game.upload(RULE, table=table.model_copy(update={"dice": "1d6"}))
    game.hit(1, 1)
    assert all(x in game.card for x in ("Mute for 2 rounds", "injury: A scar", "Loses 1 DEX"))
    assert b"glog" not in to_json(game.result)
