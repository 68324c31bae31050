"""A colleague's plain `init` guards every graph that the repository has, and adds none."""

import pytest

from tests.gate.support import NEW_CALL, SHOP, path_without_the_tool, try_commit
from tests.support import Repo, posix_only, write_files

pytestmark = posix_only
MODULES = ["web app", "services/billing"]


@pytest.fixture(params=[MODULES, [".", *MODULES]], ids=["modules", "the top too"])
def colleague(request, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", path_without_the_tool())
    repo.write({"fixtures/.kg-action.toml": "not settings", "services/.kg-action.toml": ""})
    for module in MODULES:
        write_files(repo.root / module, {path: text.replace("shop", module[:3]) for path, text in SHOP.items()})
    for folder in request.param:
        assert repo.kg("init", folder).code == 0
    repo.commit()
    clone = Repo(tmp_path / "colleague")
    clone.git("pull", "-q", repo.root, "main")
    return clone


def test_each_is_guarded(colleague):
    assert colleague.kg("init").code == 0
    assert colleague.git("status", "--porcelain") == ""
    for module in MODULES:
        write_files(
            colleague.root / module, {path: text.replace("shop", module[:3]) for path, text in NEW_CALL.items()}
        )
        blocked = try_commit(colleague.root, "-a")
        assert (blocked.code, f"{module}/graph.json" in blocked.stderr) == (1, True)
        colleague.git("reset", "-q", "--hard")


def test_the_top_gets_a_graph_when_it_is_named_and_only_its_own_is_split_or_removed(colleague):
    def graphs():
        return {file.relative_to(colleague.root).as_posix() for file in colleague.root.rglob("graph.*")}

    of_modules = {f"{module}/graph.json" for module in MODULES}
    assert colleague.kg("init", ".").code == colleague.kg("init", "--split").code == 0
    assert graphs() == {"graph.json", "graph.parts", *of_modules}
    said = colleague.kg("init", "--remove").stdout
    assert graphs() == of_modules
    assert all(f"next: {module}/" in said for module in MODULES)
