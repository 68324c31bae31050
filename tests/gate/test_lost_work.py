"""Whatever runs a hook and however it ends, the user's files are still there, and nothing stray can be committed."""

import signal
import sys

import pytest

from tests.gate.managers import MANAGERS, install_manager
from tests.gate.support import CART, NEW_CALL, SHOP, cart, follow_hint, head_is_fresh, regenerate, try_commit
from tests.support import posix_only, run, tool

pytestmark = posix_only
HIDING = ("pre-commit", "prek", "lefthook", "lint-staged", "a script that stashes")


def managed(shop, manager, hook):
    install_manager(shop, manager, f"kg-action hook {hook}")
    shop.write({"notes.txt": "Notes.\n"})
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Hooks", "--no-verify")


@pytest.mark.parametrize("hook", ["stage", "update"])
@pytest.mark.parametrize("manager", HIDING)
def test_a_partly_staged_graph_costs_no_unstaged_work(shop, manager, hook):
    managed(shop, manager, hook)
    shop.write(NEW_CALL)
    regenerate(shop.root)
    shop.write(cart("Tax.rate(); Tax.refund();"))
    shop.git("add", "-A")
    shop.write({CART: cart("clear();")[CART].replace("total", "renamed"), "notes.txt": "An afternoon of work.\n"})
    regenerate(shop.root)
    before = shop.git("diff"), shop.git("diff", "--cached")

    assert try_commit(shop.root).code == 1

    assert (shop.git("diff"), shop.git("diff", "--cached"), shop.git("stash", "list")) == (*before, "")


@pytest.mark.parametrize("manager", [*MANAGERS, "lint-staged"])
def test_other_unstaged_work_and_an_old_stash_do_not_stop_the_staging(shop, manager):
    managed(shop, manager, "stage")
    shop.write(cart("clear();"))
    regenerate(shop.root)
    assert run(["git", "stash"], shop.root, {"GIT_COMMITTER_DATE": "2020-01-01T00:00:00"}).code == 0
    shop.write(NEW_CALL)
    shop.git("add", CART)
    shop.write({CART: NEW_CALL[CART] + "\n\n// Later.\n", "notes.txt": "An afternoon of work.\n"})

    assert try_commit(shop.root).code == 0

    assert head_is_fresh(shop.root)
    assert shop.git("diff", "--name-only").split() == ["notes.txt", CART]


@pytest.mark.parametrize(
    ("manager", "arguments"),
    [("pre-commit", "run --all-files"), ("prek", "run --all-files"), ("lefthook", "run pre-commit --all-files")],
)
def test_with_no_commit_under_way_a_stale_graph_fails_each_time(shop, manager, arguments):
    managed(shop, manager, "stage")
    command = [tool(manager), *arguments.split()]
    assert run(command, shop.root).code == 0
    shop.write(NEW_CALL)
    shop.git("commit", "-qam", "Stale", "--no-verify")
    assert [run(command, shop.root).code for _ in range(2)] == [1, 1]
    assert shop.git("status", "--porcelain") == ""


@pytest.mark.parametrize("hook", ["stage", "update"])
def test_parts_that_were_never_committed_stay(shop, hook):
    managed(shop, "plain", hook)
    shop.write({".kg-action.toml": "split = true\n"})
    assert shop.kg("extract").code == 0
    parts = {file: file.read_bytes() for file in (shop.root / "graph.parts").iterdir()}
    shop.write(NEW_CALL)
    shop.git("add", CART)

    assert try_commit(shop.root).code == (hook == "update")

    assert {file: file.read_bytes() for file in (shop.root / "graph.parts").iterdir()} == parts


@pytest.mark.parametrize("hook", ["stage", "update"])
def test_a_staged_copy_of_a_part_stays_on_disk_and_out_of_the_commit(repo, hook):
    repo.write({**SHOP, ".kg-action.toml": "split = true\n"})
    assert repo.kg("extract").code == 0
    managed(repo, "plain", hook)
    copy = repo.root / "graph.parts/mine.json"
    copy.write_bytes(copy.with_name("00.json").read_bytes())
    repo.git("add", "-A")

    result = try_commit(repo.root, "--allow-empty")

    assert copy.exists()
    if hook == "update":
        follow_hint(result, repo.root)
        assert try_commit(repo.root, "--allow-empty").code == 0
    assert head_is_fresh(repo.root)


@pytest.mark.parametrize("command", [["extract"], ["init", "--split"], ["check", "--fix"]], ids=" ".join)
def test_a_write_that_is_killed_leaves_nothing_to_add(shop, command):
    shop.write(NEW_CALL)
    shop.git("add", "-A")
    kill = "import os, sys; os.fsync = lambda _: os.kill(os.getpid(), 9); from kg_action.cli import main; main.start()"

    assert run([sys.executable, "-c", kill, *command], shop.root).code == -signal.SIGKILL

    assert list(shop.root.rglob("*.tmp"))
    shop.git("add", "-A", "--force")
    assert shop.git("status", "--porcelain") == f"M  {CART}"
