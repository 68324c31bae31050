"""The pre-push hook catches what never ran pre-commit."""

import pytest

from tests.gate.support import NEW_CALL, SHOP, TAX, follow_hint, head_is_fresh, install_hook, regenerate
from tests.support import run


@pytest.fixture
def cloned(hooked, tmp_path):
    hooked.git("init", "-q", "--bare", tmp_path / "remote")
    hooked.git("remote", "add", "origin", tmp_path / "remote")
    install_hook(hooked, "pre-push", "pre-push")
    return hooked


def push(repo, *refs):
    return run(["git", "push", "-q", "origin", *refs], repo.root)


@pytest.mark.parametrize("combine", [["rebase", "main"], ["merge", "--no-edit", "main"]], ids=["rebase", "merge"])
def test_two_fresh_branches_that_combine_into_a_stale_one(cloned, combine):
    cloned.git("switch", "-q", "-c", "topic")
    cloned.write({"app/Main.java": "package shop; class Main { void go() { Tax.refund(); } }"})
    regenerate(cloned.root)
    cloned.commit()
    cloned.git("switch", "-q", "main")
    cloned.write({TAX: SHOP[TAX].replace("refund()", "refund(int... years)")})
    regenerate(cloned.root)
    cloned.commit()
    cloned.git("switch", "-q", "topic")
    cloned.git(*combine)
    cloned.write({"Staged.java": "class Staged {}"})
    cloned.git("add", "-A")

    blocked = push(cloned, "main", "topic")
    assert blocked.code == 1
    assert "+ shop.Main#go() calls shop.Tax#refund(int...)" in blocked.stderr
    follow_hint(blocked, cloned.root)
    assert push(cloned, "topic").code == 0
    assert head_is_fresh(cloned.root)


def test_the_pushed_branch_is_judged_and_not_the_one_checked_out(cloned):
    cloned.git("switch", "-q", "-c", "stale")
    cloned.write(NEW_CALL)
    cloned.git("commit", "-q", "-a", "--no-verify", "-m", "Change")
    cloned.git("tag", "v1")
    assert push(cloned, "main", "v1").code == 0
    cloned.git("switch", "-q", "main")
    blocked = push(cloned, "stale")
    assert blocked.code == 1
    assert "on the branch that ends at" in blocked.stderr


def test_a_branch_from_before_the_graph_can_be_pushed_and_deleted(cloned):
    cloned.git("rm", "-q", "graph.json")
    cloned.git("commit", "-q", "--no-verify", "-m", "No graph")
    pushed = push(cloned, "HEAD:refs/heads/old")
    assert pushed.code == 0
    assert "not checked" in pushed.stderr
    assert push(cloned, ":old").code == 0
