"""A roll that waits for its owner, and the changes of health that come meanwhile."""

from random import Random

import pytest

from bleedout.engine import events
from bleedout.model.dice import random_roller
from bleedout.rulesets.catalogue import RULESETS
from tests.engine.fights import fallen, scores_for
from tests.engine.game import Ally, Game, dying_grom


def give_way(game, *changes, ally=None):
    """As the leader does. Whether the waiting roll was dropped for these."""
    game.send(game.event(events.Lapse, behind=changes), ally=ally)
    return game.asked is None


def waiting_save(failures=2):
    game = Game("5e", rolls="owner", scores=scores_for("5e"))
    game.hit(13, critical=False)
    for _ in range(failures):
        game.hit(1, critical=False)
    game.send(game.event(events.OwnTurn))
    return game


@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_one_dies_of_a_roll_that_it_no_longer_owed(ruleset, no_odds):
    """One whom the changes leave alive and out of danger lives, however the waiting roll falls."""
    for seed in range(12):
        random = Random(seed)
        game, twin = fallen(ruleset), fallen(ruleset)
        game.use(ruleset, rolls="owner")
        game.roller = twin.roller = random_roller(random)
        for _ in range(2):
            game.asked or game.end_turn()
        cure = game.event(events.Healing, amount=random.choice([1, 7, 30]), magical=True)
        changes = [random.choice([cure, cure, game.event(events.Stabilised)])]
        twin.send(changes[0])
        if not game.asked or twin.result.view.ticking:
            continue
        assert give_way(game, *changes), seed
        game.send(changes[0])
        assert (game.figure.condition, game.asked) == (twin.figure.condition, None), seed


def test_a_blow_goes_ahead_of_a_save_only_if_it_makes_it_needless():
    for failures, dropped in ((1, False), (2, True)):
        game = waiting_save(failures)
        assert give_way(game, game.event(events.Wound, amount=1)) == dropped


def test_a_healing_behind_a_blow_still_drops_the_save():
    game = waiting_save(0)
    blow, healing = game.event(events.Wound, amount=1), game.event(events.Healing, amount=7)
    assert give_way(game, blow, healing)


def test_a_rescue_that_a_healing_makes_needless_spends_no_dose():
    game, ally = dying_grom(-2), Ally(doses=1)
    game.use("tft", rolls="owner")
    game.rescue(ally, dose=True)
    assert not give_way(game, game.event(events.Healing, amount=1), ally=ally)
    assert give_way(game, game.event(events.Healing, amount=5), ally=ally)
    assert ally.doses == 1


def test_a_blows_own_roll_is_owed_whatever_follows():
    game = Game("tft", rolls="owner")
    game.hit(15)
    assert not give_way(game, game.event(events.Healing, amount=9))
