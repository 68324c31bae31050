import pytest

from tests.answers.shop import FILES, view_in


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    return view_in(tmp_path_factory.mktemp("shop"), FILES)
