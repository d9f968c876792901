"""A user's file keeps its letters, however it was saved."""

import pytest

from bleedout.model.decoding import decoded


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", ["# ° ±1\nport = 1\n", 'name = "Épée brûlée"\r\n', ""])
def test_a_short_file_is_read_as_it_was_written(text, encoding):
    assert decoded(text.encode(encoding)) == text


def test_good_utf_8_is_never_taken_for_another_encoding():
    text = "# \xa0 ☠ →\nport = 1\n"
    assert decoded(text.encode()) == text
