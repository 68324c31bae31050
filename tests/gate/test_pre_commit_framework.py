"""Real commits through real pre-commit, which installs the hook from a repository as it does for users."""

import os
import shutil
import sys

from tests.distribution import OFFLINE_PIP, source_repository
from tests.gate.support import (
    CART,
    NEW_CALL,
    SHOP,
    TAX,
    cart,
    follow_hint,
    head_is_fresh,
    path_without_the_tool,
    try_commit,
)
from tests.support import run


def configure(repo, source, revision, hook):
    hooks = f"[{{id: {hook}}}, {{id: kg-pre-push}}]"
    repo.write({".pre-commit-config.yaml": f"repos: [{{repo: '{source}', rev: '{revision}', hooks: {hooks}}}]\n"})
    repo.git("add", ".pre-commit-config.yaml")


def test_blocked_fixed_accepted_when_only_pre_commit_has_the_tool(repo, tmp_path, monkeypatch):
    """One story, since installing the hook's environment is most of its cost."""
    source = tmp_path / "kg-action"
    revision = source_repository(source).git("rev-parse", "HEAD")
    monkeypatch.setenv("PATH", path_without_the_tool())
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit home"))
    for name, value in OFFLINE_PIP.items():
        monkeypatch.setenv(name, value)
    configure(repo, source, revision, "kg-check")
    assert (
        run([sys.executable, "-m", "pre_commit", "install", "-t", "pre-commit", "-t", "pre-push"], repo.root).code == 0
    )
    assert shutil.which("kg-action", path=os.environ["PATH"]) is None

    # The first commit, with an unstaged edit and an untracked file that pre-commit leaves in view.
    repo.write(SHOP)
    repo.git("add", "-A")
    repo.write({**cart("clear();"), "Untracked.java": "class Untracked {}"})
    blocked = try_commit(repo.root)
    assert "the staged graph.json is stale" in blocked.stderr, blocked
    command = follow_hint(blocked, repo.root)
    assert "pre-commit home" in command
    assert command.endswith(" check --staged --fix && git add graph.json")
    assert try_commit(repo.root).code == 0
    assert head_is_fresh(repo.root)

    # `commit -a`, from a subfolder.
    follow_hint(try_commit(repo.root / "src", "-a"), repo.root / "src")
    assert try_commit(repo.root / "src", "-a").code == 0
    assert head_is_fresh(repo.root)

    # kg-update, on a commit that only deletes.
    configure(repo, source, revision, "kg-update")
    assert try_commit(repo.root).code == 0
    repo.git("rm", "-q", CART)
    blocked = try_commit(repo.root)
    assert (blocked.code, repo.git("diff", "--name-only")) == (1, "graph.json")
    follow_hint(blocked, repo.root)
    assert try_commit(repo.root).code == 0
    assert head_is_fresh(repo.root)

    # kg-stage needs no second try.
    configure(repo, source, revision, "kg-stage")
    repo.write({"src/shop/Till.java": "package shop; class Till {}"})
    repo.git("add", "src/shop/Till.java")
    assert try_commit(repo.root).code == 0
    assert head_is_fresh(repo.root)
    configure(repo, source, revision, "kg-update")
    assert try_commit(repo.root).code == 0

    # kg-pre-push, on a new history and then on its continuation.
    repo.git("init", "-q", "--bare", tmp_path / "remote")
    push = ["git", "push", "-q", tmp_path / "remote", "main"]
    for change in (NEW_CALL, {TAX: "package shop; class Tax {}"}):
        repo.write(change)
        repo.git("add", "src")
        assert try_commit(repo.root, "--no-verify").code == 0
        blocked = run(push, repo.root)
        assert blocked.code == 1
        follow_hint(blocked, repo.root)
        assert run(push, repo.root).code == 0
        assert head_is_fresh(repo.root)
