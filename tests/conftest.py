from fractions import Fraction

import pytest

from bleedout.rules.ruleset import Ruleset


@pytest.fixture
def no_odds(monkeypatch):
    """For tests that don't read the odds, whose counting would be most of their time."""
    monkeypatch.setattr(Ruleset, "survival", lambda rules, helper: Fraction())
