"""The hooks leave alone a branch that never had a graph, and still guard one that has lost its own."""

import pytest

from tests.gate.support import NEW_CALL, SHOP, install_hook, regenerate, try_commit
from tests.support import posix_only, run, write_files

pytestmark = posix_only


@pytest.mark.parametrize("module", ["", "web"])
@pytest.mark.parametrize("options", [[], ["--stage"], ["--stage", "--split"]], ids=" ".join)
def test_an_old_release_and_a_site(repo, tmp_path, module, options):
    write_files(repo.root / module, SHOP)
    repo.commit()
    repo.git("branch", "release")
    assert repo.kg("init", *filter(None, [module]), *options).code == 0
    repo.commit()

    repo.git("switch", "-q", "release")
    write_files(repo.root / module, NEW_CALL)
    repo.commit()
    repo.git("switch", "-q", "--orphan", "pages")
    for text in ("Hello", "Hello again"):
        repo.write({"index.html": text})
        repo.commit()

    assert "graph" not in repo.git("log", "--format=", "--name-only", "release", "pages")
    repo.git("init", "-q", "--bare", tmp_path / "remote")
    repo.git("push", "-q", tmp_path / "remote", "release", "pages")


@pytest.mark.parametrize("is_by_init", [True, False])
def test_a_graph_that_was_deleted_is_still_asked_for(repo, is_by_init):
    repo.write(SHOP)
    if is_by_init:
        assert repo.kg("init").code == 0
    else:
        regenerate(repo.root)
        install_hook(repo, "pre-commit", "pre-commit")
    repo.commit()
    repo.git("rm", "-q", "graph.json")
    assert try_commit(repo.root).code == 1
    repo.git("commit", "-qm", "Gone", "--no-verify")
    repo.write(NEW_CALL)
    assert try_commit(repo.root, "-a").code == 1


def test_a_graph_that_moves_is_asked_for_at_its_new_path(hooked):
    hooked.write({".kg-action.toml": 'graph = "docs/calls.json"'})
    hooked.git("add", "-A")
    assert "docs/calls.json" in try_commit(hooked.root).stderr


def test_a_set_up_that_is_committed_or_pushed_without_its_graph_is_blocked(repo, tmp_path):
    repo.write({**SHOP, ".gitignore": "graph.json\n"})
    repo.commit()
    repo.kg("init")
    repo.git("add", "-A")
    assert try_commit(repo.root).code == 1
    repo.git("commit", "-qm", "Set up", "--no-verify")
    repo.git("init", "-q", "--bare", tmp_path / "remote")
    assert run(["git", "push", "-q", tmp_path / "remote", "main"], repo.root).code == 1
