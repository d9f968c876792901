import re
from pathlib import Path

import pytest

import bleedout
from bleedout.engine import events
from bleedout.engine.world_rules import rulebooks
from bleedout.rules.catalogue import RULESETS
from bleedout.rules.tables import SCORES, STATUSES, Affliction, Loss
from bleedout.scenario.wording import _template
from tests.rules.game import Ally, Game, check_wording, dying_grom, dying_lorens, table_of


@pytest.fixture(params=[dying_grom, dying_lorens])
def dying(request):
    return request.param()


def test_a_blow_for_nothing_does_nothing(dying):
    before = dying.figure
    dying.hit(0, critical=True)
    assert (dying.figure, dying.result.card) == (before, None)


def test_healing_stops_at_the_maximum(dying):
    dying.heal(999)
    assert dying.figure.hp == dying.sheet.max_hp


def test_healing_takes_nothing_from_a_figure_above_its_maximum(dying):
    dying.shift(100)
    before = dying.figure.hp
    dying.heal(1)
    assert dying.figure.hp == before


def test_the_dead_stay_dead_and_roll_nothing_though_their_health_moves(dying):
    dying.override("kill")
    dying.heal(999, magical=True)
    dying.hit(2, critical=True)
    dying.shift(1)
    dying.end_turn()
    assert (dying.now, dying.result.card) == ((dying.sheet.max_hp - 1, "dead"), None)


@pytest.mark.parametrize("condition", ["unconscious", "dying", "stable", "dead"])
def test_only_a_figure_that_is_up_can_rescue(dying, condition):
    assert dying.rescue(Ally(condition=condition)) == "refused.helperDown"


@pytest.mark.parametrize(
    ("ruling", "refusal"),
    [("stabilise", "notDying"), ("revive", "notDying"), ("kill", "dead")],
)
def test_only_the_dying_can_be_rescued(dying, ruling, refusal):
    dying.override(ruling)
    assert dying.rescue(Ally()) == f"refused.{refusal}"


def test_a_figure_that_the_rules_do_not_cover_is_left_alone(dying):
    before = dying.figure
    assert dying.send(dying.event(events.Wound, amount=50), covered=False) == "refused.notCovered"
    dying.refresh(covered=False)
    assert (dying.figure, dying.result.card, dying.result.view.ticking) == (before, None, False)


class TestWording:
    """`Game` checks the texts of every reply. These reach the ones that a test might not."""

    def test_every_key_that_the_source_spells_out_exists(self):
        calls = r'\b(?:text|say|cite|note|Refusal|BadAnswer)\(\s*"([\w.]+)"'
        files = Path(bleedout.__file__).parent.rglob("*.py")
        keys = {key for file in files for key in re.findall(calls, file.read_text("utf-8"))}
        assert len(keys) > 80
        assert {key for key in keys if not _template(key, None)} == set()

    def test_every_action_and_blank_has_a_label(self):
        check_wording(rulebooks())

    @pytest.mark.parametrize("ruleset", RULESETS.values())
    def test_every_option_has_a_name_a_hint_and_its_choices(self, ruleset):
        for name, schema in ruleset.options_type.model_json_schema()["properties"].items():
            for part in ("name", "hint", *schema.get("enum", ())):
                assert _template(f"{ruleset.id}.option.{name}.{part}", None), (name, part)

    def test_every_status_and_score_has_a_name_under_both_rulesets(self):
        statuses = [Affliction(name=name) for name in STATUSES]
        losses = [Loss(score=score, amount=1) for score in SCORES]
        game = Game("glog", table=table_of(statuses=statuses, losses=losses))
        game.hit(13, 1)
        assert len(game.effects) == len(STATUSES) + len(SCORES)
        game.use("tft")
        game.refresh()
        assert len(game.effects) == len(SCORES)


@pytest.mark.parametrize("ruleset", RULESETS.values())
def test_the_manual_gives_every_option_with_its_default(ruleset):
    manual = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8").replace("`", "")
    for name, default in ruleset.options_type().model_dump().items():
        assert f"| {name} | {default} |".lower() in manual.lower()
