"""`kg-stage`: each way of committing gets a fresh graph at the first try, with plain hooks and with pre-commit."""

import os
import sys

import pytest

from tests.gate.support import CART, NEW_CALL, SCRIPT, SHOP, TAX, cart, follow_hint, head_is_fresh, try_commit
from tests.support import run, write_files

LOCAL_HOOK = """repos:
- repo: local
  hooks:
  - {id: stage, name: stage, entry: kg-action hook stage, language: system, always_run: true, pass_filenames: false}
"""
OTHER = {"src/shop/Till.java": "package shop;\nclass Till { void close() { Tax.rate(); } }\n"}


@pytest.fixture(params=["plain", "plain --split", "pre-commit", "pre-commit --split"])
def staging(request, repo, tmp_path, monkeypatch):
    kind, *options = request.param.split()
    repo.write(SHOP)
    assert repo.kg("init", "--stage", "--hook", "git" if kind == "plain" else "none", *options).code == 0
    if kind == "pre-commit":
        monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
        repo.write({".pre-commit-config.yaml": LOCAL_HOOK})
        assert run([sys.executable, "-m", "pre_commit", "install"], repo.root).code == 0
    repo.commit()
    repo.kind = kind
    return repo


def commit(repo, *options, folder=""):
    """Return what is left uncommitted."""
    result = try_commit(repo.root / folder, *options)
    assert result.code == 0, result
    assert head_is_fresh(repo.root)
    return run(["git", "status", "--porcelain"], repo.root).stdout.splitlines()


def test_each_way_of_committing(staging):
    staging.write(NEW_CALL)
    staging.git("add", CART)
    assert commit(staging) == []

    staging.write(cart("clear();"))
    assert commit(staging, "-a", folder="src") == []

    staging.write(cart("clear(); Tax.rate();"))
    staging.git("add", CART)
    assert commit(staging, "--amend") == []
    assert staging.git("rev-list", "--count", "HEAD") == "3"

    # One path alone: what else is staged stays staged, and stays out of the graph.
    staging.write({**NEW_CALL, **OTHER})
    staging.git("add", *OTHER)
    assert commit(staging, "--only", CART) == ["A  src/shop/Till.java"]
    assert commit(staging) == []

    # Half of a file's edits, beside an untracked source and an unstaged edit.
    staging.write(cart("Tax.rate();"))
    staging.git("add", CART)
    staging.write({**cart("Tax.rate(); clear();"), "Loose.java": "class Loose {}", TAX: SHOP[TAX] + "class More {}"})
    assert commit(staging) == [f" M {CART}", f" M {TAX}", "?? Loose.java"]


def test_unstaged_changes_to_the_graph_lose_no_work(staging):
    staging.write(NEW_CALL)
    staging.git("add", CART)
    unstaged = cart("Tax.refund(); clear();")
    staging.write(unstaged)
    assert staging.kg("extract").code == 0

    result = try_commit(staging.root)

    assert (staging.root / CART).read_text() == unstaged[CART]
    assert result.code == (staging.kind == "pre-commit")
    if result.code:
        follow_hint(result, staging.root)
        assert commit(staging) == [f" M {CART}"]
    assert head_is_fresh(staging.root)


@pytest.fixture
def plain(shop):
    assert shop.kg("init", "--stage").code == 0
    shop.commit()
    return shop


def test_a_flagged_graph_blocks(plain):
    plain.git("update-index", "--skip-worktree", "graph.json")
    plain.write(NEW_CALL)
    blocked = try_commit(plain.root, "-a")
    assert blocked.code == 1
    follow_hint(blocked, plain.root)
    assert commit(plain, "-a") == []


def test_a_merge_commit_is_blocked_and_then_concluded(plain):
    plain.git("switch", "-qc", "topic")
    plain.write(OTHER)
    plain.git("add", "-A")
    assert try_commit(plain.root, "--no-verify").code == 0
    plain.git("switch", "-q", "main")
    before = plain.commit()
    os.link(plain.root / ".git/hooks/pre-commit", plain.root / ".git/hooks/pre-merge-commit")

    assert run(["git", "merge", "--no-edit", "topic"], plain.root).code == 1

    assert plain.git("rev-parse", "HEAD") == before
    assert commit(plain) == []
    assert len(plain.git("log", "-1", "--format=%P").split()) == 2


def test_a_module_in_a_linked_worktree(repo, tmp_path):
    write_files(repo.root / "web app", SHOP)
    assert repo.kg("init", "web app", "--stage").code == 0
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    write_files(tmp_path / "linked/web app", NEW_CALL)
    assert try_commit(tmp_path / "linked", f"web app/{CART}").code == 0
    assert head_is_fresh(tmp_path / "linked/web app")
    assert run(["git", "status", "--porcelain"], tmp_path / "linked").stdout == ""


def test_switching_the_form_by_its_setting_alone(plain):
    for setting in ("split = true\n", ""):
        plain.write({".kg-action.toml": setting})
        plain.git("add", ".kg-action.toml")
        assert commit(plain) == []
        assert (plain.root / "graph.parts").exists() == bool(setting)


def test_init_switches_every_kind_of_hook_both_ways(shop):
    config = "repos:\n- repo: https://github.com/OWNER/kg-action\n  rev: v1\n  hooks:\n  - id: kg-check # Ours.\n"
    shop.write({".pre-commit-config.yaml": config, "lefthook.yml": "", ".husky/pre-commit": "true\n"})
    files = [".pre-commit-config.yaml", "lefthook.yml", ".husky/pre-commit", ".git/hooks/pre-commit"]
    env = {"PATH": f"{SCRIPT.parent}{os.pathsep}{os.environ['PATH']}"}
    for options, stages in (([], False), (["--stage"], True), ([], True), (["--no-stage"], False)):
        assert shop.kg("init", *options, env=env).code == 0
        texts = [(shop.root / file).read_text() for file in files]
        assert [(text.count("kg-stage") + text.count("hook stage")) for text in texts] == [stages] * 4
        assert [(text.count("kg-check") + text.count("hook check")) for text in texts] == [not stages] * 4
