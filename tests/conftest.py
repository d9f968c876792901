from fractions import Fraction

import pytest
import structlog

from bleedout.odds import survival
from tests.server.wire import Host


@pytest.fixture
def no_odds(monkeypatch):
    """For tests that don't read the odds, whose counting would be most of their time."""
    monkeypatch.setattr(survival, "survival", lambda rules, helper: Fraction())


@pytest.fixture(scope="session", autouse=True)
def _quiet_log():
    """A daemon's thread may log after its test has ended, which pytest doesn't capture."""
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("warning"))


@pytest.fixture
def host(tmp_path):
    with Host(tmp_path) as running:
        yield running
