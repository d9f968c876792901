"""Each side may be older than the other, for as long as an upgrade is half done."""

import json
from threading import Thread

import pytest
from click.testing import CliRunner
from websockets.sync.server import serve

from bleedout.cli import main
from bleedout.rules.cards import text
from bleedout.rules.plain import to_data
from bleedout.server import protocol_1
from bleedout.server.folder_lock import FolderLock
from bleedout.storage.data_folder import DataFolder
from tests.daemon.wire import blow, hello, rules
from tests.rules.fights import Fight


def without(monkeypatch, *keys, **changed):
    """As if these keys were newer than 1.0.0."""
    known = {key: needs for key, needs in protocol_1._known().items() if key not in keys}
    monkeypatch.setattr(protocol_1, "_known", lambda: known | changed)


def old_tab(host, **chosen):
    tab = host.stranger()
    tab.welcome = tab.ask(hello(host.token, protocol=1))
    tab.ask(rules(**chosen))
    tab.unfinished = tab.next()["unfinished"]
    return tab


class TestAnOldModule:
    def test_newer_words_are_sent_in_english(self, host, monkeypatch):
        without(monkeypatch, "title.now.dying", "tft.roll.wound")
        with old_tab(host).connection as first:
            first.send(json.dumps(blow()))
            title = json.loads(first.recv())["result"]["card"]["title"]
        assert title == to_data(text("asTyped", text="Grom is dying"))
        assert old_tab(host).unfinished["result"]["card"]["title"] == title

    def test_so_is_a_question_and_its_owner_can_still_answer(self, host, monkeypatch):
        without(monkeypatch, "tft.roll.wound")
        tab = old_tab(host, rolls="owner")
        state = tab.state_after(blow())
        prompt = state["question"]["question"]["prompt"]
        assert prompt["values"]["text"].startswith("3/ST to survive: 13 or less")
        answer = {"id": "answer", "kind": "answer", "turn": 0, "by": {"owner": True}}
        answer |= {"revision": state["card"], "values": {"dice0": [3, 3, 4]}}
        request = blow() | {"event": answer, "state": state, "count": state["count"]}
        assert tab.state_after(request)["figure"]["condition"] == "dying"

    def test_so_are_old_words_that_would_lack_a_value(self, host, monkeypatch):
        without(monkeypatch, **{"title.now.dying": ["since"]})
        assert old_tab(host).ask(blow())["result"]["card"]["title"]["key"] == "asTyped"

    def test_todays_module_gets_the_keys(self, host, monkeypatch):
        without(monkeypatch, "title.now.dying")
        assert host.leader().ask(blow())["result"]["card"]["title"]["key"] == "title.now.dying"

    @pytest.mark.parametrize("ruleset", ["tft", "glog"])
    def test_it_has_the_words_for_each_question(self, ruleset):
        fight = Fight(ruleset, seed=0, rolls="owner")
        for _ in range(60):
            fight.play(*fight.next_move())
        records = fight.game.journal.database.run("SELECT record FROM events")
        states = (json.loads(record)["result"]["state"] for (record,) in records)
        asked = [state["question"]["question"] for state in states if state["question"]]
        assert len(asked) > 5
        assert protocol_1.translated(asked, {}) == asked

    def test_it_is_offered_only_what_it_can_name(self, host, monkeypatch):
        without(monkeypatch, "tft.action.jolt", "tft.option.reach.name", "glog.table.fire")
        tft, glog = old_tab(host).welcome["rulebooks"]
        actions = {action["name"] for action in tft["actions"]}
        assert actions & {"jolt", "ride"} == {"ride"}
        assert tft["options_schema"]["properties"].keys() & {"reach", "death_at"} == {"death_at"}
        assert set(glog["tables"]) & {"fire", "cold"} == {"cold"}


class TestAnOldDaemon:
    @pytest.fixture
    def run(self, tmp_path):
        """Runs a command beside a mock that says what the 1.0.0 daemon says."""
        world = {"id": "cidri", "title": "Cidri", "system": "none", "module": "1.0.0"}
        world |= {"ruleset": "tft", "tabs": 1, "down": []}

        def answer(connection):
            if json.loads(connection.recv())["protocol"] != 1:
                error = {"type": "error", "ref": None, "code": "upgrade_daemon", "message": "Old."}
                return connection.send(json.dumps(error))
            connection.send('{"type": "welcome", "protocol": 1, "rulebooks": [{"id": "tft"}]}')
            ref = json.loads(connection.recv())["ref"]
            return connection.send(json.dumps({"type": "status", "ref": ref, "worlds": [world]}))

        folder, config = DataFolder(tmp_path), tmp_path / "bleedout.toml"
        config.touch()
        places = ["--data-dir", str(tmp_path), "--config", str(config)]
        with FolderLock(folder), serve(answer, "127.0.0.1", 0) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            running = {"host": "127.0.0.1", "port": server.socket.getsockname()[1], "pid": 1}
            folder.running.write_text(
                json.dumps(running | {"certificate": None, "version": "1.0.0"})
            )
            yield lambda *words: CliRunner().invoke(main, [*words, *places], catch_exceptions=False)

    def test_status_works_and_says_to_restart_it(self, run):
        status = run("status")
        assert status.exit_code == 0
        assert "Cidri" in status.stdout
        assert "started before an upgrade. To restart it" in status.stdout

    def test_doctor_and_setup_say_to_restart_it(self, run):
        assert "started before an upgrade. To restart it" in run("doctor").stdout
        setup = run("setup", "--yes", "--no-module", "--no-autostart")
        assert "started before this upgrade. Stop it" in setup.stdout
