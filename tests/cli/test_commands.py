"""`bleedout odds`, `tables` and `history`."""

import json

import pytest
from click.testing import CliRunner

from bleedout.cli import main
from bleedout.engine import events
from bleedout.install.checks import check_journal
from bleedout.model.cards import text
from bleedout.server.errors import UserError
from bleedout.storage.data_folder import DataFolder
from bleedout.storage.journal import Journal
from tests.engine.game import Ally, Game


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


class TestOdds:
    @pytest.mark.parametrize(
        ("arguments", "figures"),
        [
            (["tft"], ["0.72%", "5.4%"]),
            (["tft", "--fractions"], ["7/972", "35/648", "35/216"]),
            (["glog", "--fractions"], ["124781/279936"]),
            (["tft", "-o", "death_at=-15", "-o", "automatic_results=True"], ["ST -14"]),
            (["tft", "-o", "death_at=-1"], ["ST -1"]),
        ],
    )
    def test_it_prints_exact_tables(self, arguments, figures):
        output = run("odds", *arguments).stdout
        assert [figure for figure in figures if figure not in output] == []

    @pytest.mark.parametrize(
        ("option", "cause"),
        [
            ("death_at", "NAME=VALUE"),
            (" =1", "NAME=VALUE"),
            ("death_at=" + "[" * 5000, "NAME=VALUE"),
            ("death_at=5", "less than or equal to -1"),
            ("Death at=-5", "Did you mean death_at?"),
        ],
        ids=lambda value: value[:20],
    )
    def test_a_wrong_option_is_explained(self, option, cause):
        result = run("odds", "tft", "-o", option)
        assert (result.exit_code, cause in result.stderr) == (2, True)


class TestTables:
    def test_an_exported_table_passes_the_check(self, tmp_path):
        file = tmp_path / "mine.csv"
        file.write_bytes(run("tables", "export", "piercing").stdout_bytes)
        assert "ready to use: 25 rows" in run("tables", "check", file).stdout

    def test_a_fault_names_the_file_and_the_cause(self, tmp_path):
        file = tmp_path / "mine.csv"
        file.write_text("Total,Text\n1,Ow\n3+,Argh\n")
        result = run("tables", "check", file)
        assert (result.exit_code, result.stdout) == (2, "")
        assert "mine.csv: There is a gap" in result.stderr


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
class TestHistory:
    @pytest.fixture
    def game(self, tmp_path):
        game = Game("tft")
        game.journal = Journal(DataFolder(tmp_path).journal)
        game.hit(19, 3, 3, 4)
        game.refresh()
        game.rescue(Ally(), 6, 6, 6, 6, 6)
        game.undo()
        game.hit(9, mode="backlog")
        game.world, game.uuid, game.state = "sequel/key", "Actor.hob", None
        game.sheet = game.sheet.model_copy(update={"name": "Hob\n\x1b[2J"})
        game.hit(13)
        yield game
        game.journal.close()

    @pytest.fixture
    def history(self, game, tmp_path):
        return lambda *options: run("history", "--data-dir", tmp_path, *options)

    def test_json_lists_what_happened_oldest_first_with_its_dice(self, history):
        lines = history("--json", "--world", "campaign").stdout.splitlines()
        wound, rescue, undo = map(json.loads, lines)
        assert (wound["event"], wound["amount"], wound["hp"]) == ("wound", 19, -6)
        assert (wound["dice"][0]["faces"], rescue["helper"]) == ([3, 3, 4], "Brunka")
        assert undo["undoes"] == rescue["revision"]

    def test_text_shows_the_cards_and_keeps_names_as_text(self, history):
        output = history().stdout
        assert "Grom: wound 19; health 13 -> -6, dying" in output
        assert "[3] [3] [4] = 10" in output
        assert "Hob\\n\\x1b[2J is unconscious" in output

    @pytest.mark.parametrize(
        ("options", "listed"),
        [
            ([], ["wound", "rescue", "undo", "wound"]),
            (["--last", 0], ["wound", "rescue", "undo", "wound"]),
            (["--last", 2], ["undo", "wound"]),
            (["--figure", "GROM", "--last", 2], ["rescue", "undo"]),
            (["--figure", "Actor.hob"], ["wound"]),
        ],
    )
    def test_it_can_be_narrowed(self, history, options, listed):
        lines = history("--json", *options).stdout.splitlines()
        assert [json.loads(line)["event"] for line in lines] == listed

    @pytest.mark.parametrize("damage", ["record = '{'", "stage = 9", "at = 'noon'", "at = 1e30"])
    def test_it_goes_on_past_a_damaged_record_and_doctor_counts_it(self, game, history, damage):
        game.journal.database.run(f"UPDATE events SET {damage} WHERE seq = 3")
        result = history("--json")
        assert (result.exit_code, len(result.stdout.splitlines())) == (0, 3)
        assert result.stderr == "Damaged records that were left out: 1.\n"
        with pytest.raises(UserError, match="has 1 damaged record"):
            check_journal(DataFolder(game.journal.database.path.parent))

    def test_an_unknown_world_lists_the_known_ones(self, history):
        result = history("--world", "prequel")
        assert (result.exit_code, "campaign, sequel" in result.stderr) == (2, True)

    def test_wording_that_a_player_put_in_their_state_cannot_break_it(self, game, history):
        game.use("tft", rolls="owner")
        game.hit(1)
        asked = game.state.question
        question = asked.question.model_copy(update={"prompt": text("no.such\nkey")})
        game.edit(question=asked.model_copy(update={"question": question}))
        game.checks_replies = False
        game.send(game.event(events.Refresh), seen=5)
        assert "no.such\\nkey" in history().stdout

    def test_a_missing_journal_is_not_made_and_a_damaged_one_is_named(self, tmp_path):
        journal = DataFolder(tmp_path).journal
        assert "No such events" in run("history", "--data-dir", tmp_path).stderr
        assert not journal.exists()
        journal.write_text("holiday photos" * 99)
        result = run("history", "--data-dir", tmp_path)
        assert (result.exit_code, "journal can't be read" in result.stderr) == (2, True)
