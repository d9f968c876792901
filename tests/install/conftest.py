import pytest

from tests.install.user import User


@pytest.fixture
def user(tmp_path):
    return User(tmp_path / "Zoë's home")
