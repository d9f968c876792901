"""What the engine tells a GM of a table."""

import base64
import json

import pytest

from bleedout.engine import tables
from bleedout.engine.messages import read_message
from bleedout.engine.protocol import SetRules
from bleedout.engine.world_rules import WorldRules
from bleedout.model.table import Cell, Table
from bleedout.storage.shipped import shipped
from bleedout.storage.wording import say
from bleedout.tables import write_csv
from bleedout.tables.suggestions import suggested
from tests.tables.test_table_forms import export, sample


def ask(kind, source, ruleset="glog", world=None, **fields):
    if isinstance(source, bytes):
        source = base64.b64encode(source).decode()
    message = read_message(json.dumps({"type": kind, "ref": 1, "source": source, **fields}))
    rules = WorldRules.read(SetRules(ref=0, ruleset=ruleset, stamp="x", **world or {}), shipped)
    return tables.answer(message, shipped, rules)


def preview(source, **fields):
    return ask("preview_table", source, **fields)


def warnings(reply):
    return " ".join(map(say, reply.warnings))


def test_each_row_has_its_chance_on_the_dice_that_are_chosen():
    own = preview(sample("two-dice.csv"), rolled_with="table")
    assert [row.chance for row in own.rows] == ["2.8%", "25%", "55.6%", "13.9%", "2.8%"]
    rule = preview(sample("two-dice.csv"), rolled_with="rule", sample="1d6+9")
    assert [row.chance for row in rule.rows] == ["0%", "0%", "0%", "33.3%", "66.7%"]
    assert say(rule.rule).startswith("1d6 + 1d6")


def test_a_row_that_never_comes_up_and_a_table_that_never_kills_are_warned_of():
    grid = preview(sample("grid.md"))
    assert [row.chance for row in grid.rows[:4]] == ["0%", "50%", "50%", "50%"]
    assert "-5 to 0 can never" in warnings(grid)
    assert "no one can die" in warnings(
        preview(sample("grid.md"), edits={grid.rows[0].key: "Dead"})
    )
    assert "die" not in warnings(preview(sample("grid.md"), edits={grid.rows[4].key: "Fatal"}))
    assert warnings(preview(shipped("fire").model_dump())) == ""


def test_typed_effects_replace_a_rows_own_and_a_bad_one_stays_with_its_row():
    keys = [row.key for row in preview(sample("two-dice.csv")).rows]
    typed = (
        "1d4 DD; Status: Poisoned, 2 rounds; -1d2 STR; Injury: one ear, torn; @UUID[Item.a]{Hook}"
    )
    reply = preview(sample("two-dice.csv"), edits={keys[0]: typed, keys[1]: "Fatl", "gone": "Dead"})
    assert [row.effects for row in reply.rows[:2]] == [typed, "Fatal"]
    assert reply.rows[1].fault.startswith('In row 3 to 5, "Fatl" is not an effect')
    assert reply.stale == ("gone",)
    assert Table.model_validate(reply.table).rows[0].death_dice == "1d4"


def test_an_edit_follows_its_row_when_a_roll_table_is_reordered():
    first, second = {"text": "Gone."}, {"text": "Fine."}
    edits = {preview(export(first, second).encode()).rows[0].key: "Dead"}
    reply = preview(export(second, first).encode(), edits=edits)
    assert [(row.text, row.effects) for row in reply.rows] == [("Fine.", ""), ("Gone.", "Dead")]


@pytest.mark.parametrize(
    ("text", "offers"),
    [
        ("You land on your head, -1 INT.", ["-1 INT"]),
        ("Reeling, +1 DD and Shaken for 1d4 rounds", ["1 DD", "Shaken, 1d4 rounds"]),
        ("Permanently lose one point of Strength. Stunned.", ["-1 STR", "Status: Stunned"]),
        ("Knocked out for [[1d6]] rounds.", ["Unconscious, 1d6 rounds"]),
        ("You die in 1d4 turns.", ["Fatal"]),
        ("Dead on the spot.", ["Dead"]),
        ("Take @Compendium[a.b.c]{Hook}.", ["@UUID[Compendium.a.b.c]{Hook}"]),
        ("Roll a die: on 1-2 conceal the scar for 3-4 intervals.", []),
        ("You are not dead yet!", []),
        ("Nearly killed, and left for dead with a dead arm.", []),
        ("It isn't fatal, and you are no longer shaken.", []),
        ("Save or die. If it happens twice, you are dead.", []),
        ("Not killed, but knocked out.", ["Unconscious"]),
        ("No save: you die where you stand.", ["Dead"]),
        ("Dead in 1d6 rounds.", ["Fatal"]),
    ],
)
def test_prose_suggests_effects(text, offers):
    assert suggested(Cell(low=1, high=1, text=text)) == offers


def test_what_a_row_already_does_is_not_suggested():
    assert suggested(Cell(low=1, high=1, text="+1 DD, and dying.", death_dice=2)) == ["Fatal"]


def test_typed_dice_take_the_place_of_the_stated_ones():
    reply = preview(sample("bare-bullets.md"), edits={"dice": "d11"})
    assert (reply.dice, reply.rows[0].totals, reply.stale) == ("1d11", "1", ())
    stored = preview(reply.table, edits={"dice": "d12"})
    assert "1d12 can give 12, which has no row" in warnings(stored)
    assert (
        preview(export({"text": "A"}, {"text": "B"}).encode(), edits={"dice": "d4"}).dice == "1d4"
    )


def test_lines_that_look_like_rows_are_shown_first_however_long_the_post():
    reply = preview(b"Chatter.\n" * 600 + b"1. Cut\n2. Lame\n3Gone")
    assert (reply.left_out[0].words, reply.left_out_count) == ("3Gone", 601)


def test_a_stored_edit_still_finds_a_row_that_says_only_dead():
    stored = {"d09258d49603": "Fatal"}
    reply = preview(export({"text": "Dead"}, {"text": "Fine."}).encode(), edits=stored)
    assert (reply.rows[0].effects, reply.stale) == ("Fatal", ())


def test_keeping_the_text_as_an_injury_survives_a_download():
    kept = preview(sample("blog-post.md"), keeps_prose=True).table
    download = write_csv(Table.model_validate(kept)).encode()
    assert preview(download).table == kept
    assert "keeps_prose" not in preview(download, keeps_prose=False).table


OWN = """format = 1
id = "mine"
name = "Mine"
tables = { wounds = "Wounds", spare = "Spare" }
options.gentle = { name = "Gentle", default = true }
formulas.harsh = "hp <= 0 and not gentle"
on.fall = [{ become = "dying" }, { if = "harsh", do = "hurt" }]
steps.hurt = [{ table = "wounds" }]
"""


def unused(ruleset, **world):
    reply = preview(sample("split.md"), ruleset=ruleset, world=world)
    return {name: why.key.rpartition(".")[2] for name, why in reply.unused.items()}


@pytest.mark.parametrize("ruleset", ["5e", "house"])
def test_a_table_that_an_option_keeps_from_being_rolled_is_warned_of(ruleset):
    (why,) = preview(sample("split.md"), ruleset=ruleset).unused.values()
    words = [say(why.values[blank]) for blank in ("option", "now", "better")]
    assert words == ["Roll for an injury", "Never", "On a fall"]
    assert unused(ruleset, options={"injury_on": "critical"}) == {}


def test_any_rule_files_options_are_followed_to_its_tables():
    assert unused("glog") == unused("cairn") == {}
    assert unused("cairn", options={"scars": False}) == {"scars": "tick"}
    assert unused("mine", files={"mine": OWN}) == {"wounds": "untick", "spare": "noStep"}
    assert unused("mine", files={"mine": OWN}, options={"gentle": False}) == {"spare": "noStep"}
