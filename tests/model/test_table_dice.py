"""A table's dice are read as any formula is, and written in one way."""

import pytest

from bleedout.model.table_dice import TableDice


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (" D20 ", "1d20"),
        ("d%", "1d100"),
        ("d66", "1d66"),
        ("2d6 \N{MINUS SIGN} 1", "2d6-1"),
        ("1d6 x 10", "1d6*10"),
        ("d6*10 + d6", "1d6*10+1d6"),
        ("1d8 + 1d12 - 2", "1d8+1d12-2"),
    ],
)
def test_they_are_stored_in_a_form_that_is_read_back(typed, stored):
    assert (str(TableDice.of(typed)), str(TableDice.of(stored))) == (stored, stored)


@pytest.mark.parametrize(
    "typed",
    ["", "7", "d0", "21d6", "d6*0", "d6-d4", "d4+d4+d4", "d6+1+d6", "d100+d100", "d6+con", "d6>3"],
)
def test_what_is_no_simple_roll_is_refused(typed):
    assert TableDice.read(typed) is None
