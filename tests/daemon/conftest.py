import pytest

from tests.daemon.wire import Host


@pytest.fixture
def host(tmp_path):
    with Host(tmp_path) as running:
        yield running
