import pytest

from tests.action.hub import PROGRAM, Hub
from tests.action.image import built_image, find_engine


@pytest.fixture(scope="session")
def image():
    with built_image() as built:
        yield built


@pytest.fixture(params=["local", "image" if find_engine() else "program"])
def runs_in(request):
    """Scenarios run twice: in this process, and in the built image or, with no container tool, as a program."""
    if request.param == "image":
        return request.getfixturevalue("image")
    return PROGRAM if request.param == "program" else None


@pytest.fixture
def hub(tmp_path, runs_in):
    yield from _serving(Hub(tmp_path, runs_in))


@pytest.fixture
def local_hub(tmp_path):
    yield from _serving(Hub(tmp_path, None))


@pytest.fixture
def image_hub(tmp_path, image):
    yield from _serving(Hub(tmp_path, image))


def _serving(hub):
    yield hub
    hub.github.close()
