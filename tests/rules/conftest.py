import pytest

from tests.rules.yard import Yard


@pytest.fixture
def yard(repo, capsys):
    return Yard(repo, capsys)
