import pytest

from tests.map.browser import Browser
from tests.map.pages import BASE, CHANGE, CORE, written
from tests.support import Repo, tool


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    browser = Browser(tool("chromium"), tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    """Whatever a test does, the page asks for nothing but itself and the console stays empty."""
    yield chromium
    assert chromium.complaints() == []
    assert [url.partition(":")[0] for url in chromium.requests()] == ["file"]


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("map") / "shop")
    repo.write(BASE)
    repo.commit()
    repo.write(CHANGE)
    (repo.root / CORE / "tax/Old.java").unlink()
    return repo


@pytest.fixture(scope="session")
def page(shop):
    return written(shop, "plain")


@pytest.fixture(scope="session")
def changed_page(shop):
    return written(shop, "changed", "--base", "main")
