import socket

import pytest

from tests.install.user import User


@pytest.fixture
def user(tmp_path):
    return User(tmp_path / "Zoë's home")


@pytest.fixture
def spare_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
