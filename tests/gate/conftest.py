import os

import pytest

from tests.gate.support import SCRIPT, SHOP, install_hook, regenerate


@pytest.fixture(autouse=True)
def tool_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{SCRIPT.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("UV", raising=False)


@pytest.fixture
def shop(repo):
    """One commit, with a fresh graph."""
    repo.write(SHOP)
    regenerate(repo.root)
    repo.commit()
    return repo


@pytest.fixture
def hooked(shop):
    install_hook(shop, "pre-commit", "pre-commit")
    return shop
