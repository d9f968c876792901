"""Sharing rule files and trying options, over the wire and in a terminal."""

import base64

from click.testing import CliRunner

from bleedout.cli import main
from bleedout.rulesets.catalogue import IN_FILES, RULESETS
from tests.server.wire import blow, rules


def ask(tab, type, **fields):
    return tab.ask({"type": type, "ref": 7, **fields})


def upload(tab, source, **fields):
    return ask(tab, "check_rule_file", file=base64.b64encode(source.encode()).decode(), **fields)


def member(name, **scores):
    sheet = {"name": name, "hp": 8, "max_hp": 8, "scores": scores}
    return {"sheet": sheet, "helper": {"uuid": name, "name": name, "scores": scores}}


def test_the_welcome_describes_every_ruleset(host):
    assert [book["id"] for book in host.tab().welcome["rulesets"]] == list(RULESETS)


def test_a_house_rule_is_downloaded_as_filled_in_then_uploaded_and_played(host):
    tab = host.leader()
    file = ask(tab, "export_rule_file", ruleset="house", options={"clock": "con"})
    checked = upload(tab, file["source"])
    assert (file["name"], checked["ruleset"]["id"]) == ("my_house.toml", "my_house")
    files = {"my_house": checked["source"], "broken": "[", "5e": checked["source"]}
    receipt = tab.ask(rules("my_house", files=files))
    assert receipt["rulesets"] == [checked["ruleset"]]
    assert tab.state_after(blow(13))["figure"]["notes"]["my_house"]["rounds_left"] == 9
    again = [ask(tab, "export_rule_file", ruleset=id, files=files) for id in ("my_house", "house")]
    assert [each["name"] for each in again] == ["my_house.toml", "my_house_2.toml"]


def test_a_file_that_cannot_be_used_is_refused_and_the_old_rule_stays(host):
    tab = host.leader()
    assert 'such as "my_5e"' in upload(tab, RULESETS["5e"].source)["message"]
    ours = RULESETS["5e"].source.replace('"5e"', '"ours"')
    assert "200 KB" in upload(tab, ours, files={"big": "#" * 202_000})["message"]
    assert "line 1" in tab.ask(rules("ours", files={"ours": "[\n"}))["message"]
    assert "options.clock: " in tab.ask(rules("house", options={"clock": "1d"}))["message"]
    assert tab.state_after(blow())["ruleset"] == "tft"


def test_options_are_tried_without_being_saved(host):
    tab = host.tab()
    wrong = {
        "clock": "1d4 + con_mood",
        "save": "1d20",
        "rally": "ally_int > 1d20",
        "dies_at": "-1d6",
    }
    assert ask(tab, "try_rules", ruleset="house", options=wrong)["faults"] == {
        "dies_at": "This is never rolled, so it can't have dice.",
        "save": "A test compares two things. Write it like 1d20 >= 12.",
        "clock": "There is no name con_mood. Did you mean con_mod?",
        "rally": "No ally takes part in this, so it can't use ally_int.",
    }
    alone = ask(tab, "try_rules", ruleset="house", options={"bleed": "1"})
    assert alone["faults"] == {"bleed": 'This needs dies_at ("Dead at").'}
    party = [member("Ann", con=10, int=12), member("Bo", int=12)]
    tried = ask(tab, "try_rules", ruleset="house", options={"clock": "con_mod + 1"}, party=party)
    ann, bo = tried["chances"]
    assert (ann["unaided"], ann["aided"], ann["rescuer"]) == ("0%", "75%", "Bo")
    assert (bo["unaided"], bo["why"]["key"]) == ("?", "odds.needs")
    assert {"clock": "CON modifier + 1"} in [each["values"] for each in tried["sentences"]]


def test_a_formula_that_is_surely_a_slip_is_warned_of_with_the_likely_fix(host):
    tab = host.tab()

    def slips(ruleset="house", **options):
        found = ask(tab, "try_rules", ruleset=ruleset, options=options)["slips"]
        return {name: (each["why"]["key"], each["fix"]) for name, each in found.items()}

    assert slips(dies_at="10", bleed="-1d4", clock="-3", save="1d20 >= 25", rally="1d6 >= 1") == {
        "dies_at": ("rules.slip.above", "-10"),
        "bleed": ("rules.slip.below", "1d4"),
        "clock": ("rules.slip.below", "3"),
        "save": ("rules.slip.never", "1d20 <= con"),
        "rally": ("rules.slip.always", "1d6 == 1"),
    }
    assert slips(dies_at="con + level")["dies_at"][1] == "-(con + level)"
    assert "rescue" in slips(rescue="1d6 + ally_int_mod >= 12")
    assert slips(dies_at="5 - con", clock="con_mod - 1", save="1d20 + con_mod >= 22") == {}
    assert slips(dies_at="0", clock="10 + hp", save="20d100 > 5", rally="level > 0") == {}
    assert [id for id in RULESETS if slips(id)] == []


def test_each_book_is_listed_and_its_export_passes_the_check(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, ["rules", *map(str, arguments)])

    assert [line.split()[0] for line in run("list").output.splitlines()] == list(RULESETS)
    file = tmp_path / "ours.toml"
    for id in IN_FILES:
        file.write_bytes(run("export", id).stdout_bytes)
        assert f"(my version) (my_{id})" in run("check", file).output
    file.write_bytes(run("export", "shadowdark", "-o", "rescue_dc=18").stdout_bytes)
    assert "INT modifier against 18." in run("check", file).output
    file.write_text("format = 1")
    refused = [run("check", file), run("export", "tft"), run("export", "5e", "-o", "dc=1")]
    assert [each.exit_code for each in refused] == [2, 2, 2]
