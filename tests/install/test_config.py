import re
import tomllib

import pytest

from bleedout.bundled import CONFIG
from bleedout.cli import COMMANDS
from bleedout.server.config import Config, load_config
from bleedout.server.errors import UserError
from tests.platforms import WINDOWS

EXAMPLE = CONFIG / "bleedout.toml"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "bleedout.toml"


def test_the_example_holds_the_defaults():
    assert load_config(EXAMPLE).model_dump() == Config().model_dump()


def test_the_example_shows_every_setting(file):
    file.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", EXAMPLE.read_text()))
    assert set(tomllib.loads(file.read_text())) == set(Config.model_fields)
    assert load_config(file).key == file.with_name("privkey.pem")


def test_the_manual_has_every_setting_and_command():
    manual = (CONFIG.parent / "docs/commands.md").read_text(encoding="utf-8")
    assert [key for key in Config.model_fields if f"| `{key}` |" not in manual] == []
    assert [name for name in COMMANDS if f"bleedout {name}" not in manual] == []


def test_a_file_from_notepad(file):
    file.write_bytes(b'\xef\xbb\xbfport = 4000\r\nhost = "localhost"\r\n')
    config = load_config(file)
    assert (config.host, config.port) == ("127.0.0.1", 4000)


def test_options_win_and_each_path_is_relative_to_where_it_was_written(file, monkeypatch):
    file.write_text("port = 4000\nlog_file = 'a.log'\ndata_dir = 'b'\nkey = '~/key.pem'")
    elsewhere = file.with_name("elsewhere")
    elsewhere.mkdir()
    monkeypatch.chdir(elsewhere)
    monkeypatch.setenv("USERPROFILE" if WINDOWS else "HOME", str(elsewhere))
    config = load_config(file, port=None, data_dir="c")
    assert (config.port, config.log) == (4000, file.with_name("a.log"))
    assert (config.data_dir, config.key) == (elsewhere / "c", elsewhere / "key.pem")


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (b"prot = 1", "prot: unknown key. Did you mean port?"),
        (b"PORT = 1", "PORT: unknown key. Did you mean port?"),
        (b"data-dir = 'x'", "data-dir: unknown key. Did you mean data_dir?"),
        (b"log_format = 'jsno'", "not 'jsno'. Did you mean json?"),
        (b"log_level = 'WARN'", "not 'WARN'. Did you mean warning?"),
        (b"port = 70000", "port: Input should be less than or equal to 65535"),
        (b"port = true", "port: Input should be a valid integer"),
        (b"port = '4000'", "not '4000'. Write the number without quotes."),
        (b"host = ''", "host: Write an IP address"),
        (b"host = 'ws://127.0.0.1:30013'", "host: Write an IP address"),
        (b"data_dir = ''", "data_dir: Write a path in quotes"),
        (b"key = 3", "key: Write a path in quotes"),
        (rb'data_dir = "C:\temp"', "data_dir: Write a path with backslashes in 'single quotes'"),
        (rb'data_dir = "C:\Users"', "in 'single quotes'"),
        (b"\nlog_format = json", "line 2"),
        (b"format = 2\nnovelty = 1", "for a newer Bleedout"),
        (b"\x81\x00\x8d", "isn't a text file"),
        pytest.param(b"#" * 100_000, "too big", id="huge"),
    ],
)
def test_a_mistake_is_named(file, source, said):
    file.write_bytes(source)
    with pytest.raises(UserError, match=f"^{re.escape(str(file))}: .*{re.escape(said)}"):
        load_config(file)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_keeps_its_letters(file, encoding):
    file.write_bytes("data_dir = 'Zoë'\r\n".encode(encoding))
    assert load_config(file).folder.path.name == "Zoë"


def test_a_named_file_must_exist(user):
    assert "nope.toml: No such file" in user.run("status", "--config", "nope.toml", code=1)


def test_history_reads_the_configured_folder(user):
    user.configure("data_dir = '~/elsewhere'")
    assert str(user.home / "elsewhere/journal.sqlite3") in user.run("history")
