import pytest
import structlog

from tests.daemon.wire import Host


@pytest.fixture(scope="session", autouse=True)
def _quiet_log():
    """A daemon's thread may log after its test has ended, which pytest doesn't capture."""
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("warning"))


@pytest.fixture
def host(tmp_path):
    with Host(tmp_path) as running:
        yield running
