"""The hook judges what is being committed. Every commit here is made by real git, through the shipped scripts."""

import os
import sys

import pytest

from tests.gate.support import (
    CART,
    NEW_CALL,
    SHOP,
    TAX,
    cart,
    follow_hint,
    head_is_fresh,
    install_hook,
    path_without_the_tool,
    regenerate,
    try_commit,
)
from tests.support import Repo, Result, run, write_files

ACCEPTED = Result(0, "", "")


def blocked_fixed_accepted(folder, *options, project=None):
    blocked = try_commit(folder, *options)
    assert blocked.code == 1
    assert "is stale" in blocked.stderr
    follow_hint(blocked, folder)
    assert try_commit(folder, *options).code == 0
    assert head_is_fresh(project or folder)


def test_the_first_commit(repo):
    install_hook(repo, "pre-commit", "pre-commit")
    repo.write(SHOP)
    repo.git("add", "-A")
    blocked_fixed_accepted(repo.root)


def test_only_the_staged_half_of_a_file_counts(hooked):
    hooked.write(NEW_CALL)
    hooked.git("add", CART)
    hooked.write(cart("Tax.refund(); clear();"))
    blocked_fixed_accepted(hooked.root)
    assert hooked.git("diff", "--name-only") == CART


def test_unstaged_untracked_and_intent_to_add_files_do_not_count(hooked):
    hooked.write({**NEW_CALL, "New.java": "class New {}", "Later.java": "class Later {}", ".kg-action.toml": "x = 1"})
    hooked.git("add", "--intent-to-add", "Later.java")
    assert try_commit(hooked.root, "--allow-empty") == ACCEPTED


def test_commit_all(hooked):
    hooked.write({**NEW_CALL, "Untracked.java": "class Untracked {}"})
    blocked_fixed_accepted(hooked.root, "-a")


def test_commit_of_a_path_ignores_what_else_is_staged(hooked):
    hooked.write({**NEW_CALL, "Staged.java": "class Staged {}"})
    hooked.git("add", "Staged.java")
    blocked = try_commit(hooked.root, CART)
    assert "commit again with graph.json among the paths" in blocked.stderr
    follow_hint(blocked, hooked.root)
    assert try_commit(hooked.root, CART).code == 1
    assert try_commit(hooked.root, CART, "graph.json") == ACCEPTED
    assert head_is_fresh(hooked.root)
    assert hooked.git("status", "--porcelain") == "A  Staged.java"


def test_amend(hooked):
    hooked.write(NEW_CALL)
    hooked.git("add", CART)
    blocked_fixed_accepted(hooked.root, "--amend")


def test_a_commit_that_only_deletes(hooked):
    hooked.git("rm", "-q", TAX)
    blocked_fixed_accepted(hooked.root)


def test_a_graph_regenerated_but_not_staged(hooked):
    hooked.write(NEW_CALL)
    regenerate(hooked.root)
    hooked.git("add", CART)
    blocked_fixed_accepted(hooked.root)


def test_staged_settings_count(hooked):
    hooked.write({".kg-action.toml": 'exclude = ["Tax.java"]'})
    hooked.git("add", "-A")
    blocked_fixed_accepted(hooked.root)


def test_from_a_subfolder(hooked):
    hooked.write(NEW_CALL)
    hooked.git("add", CART)
    blocked_fixed_accepted(hooked.root / "src/shop", project=hooked.root)


@pytest.mark.parametrize("options", [[], ["-a"]], ids=["staged", "all"])
def test_a_module_in_a_linked_worktree(repo, tmp_path, options):
    write_files(repo.root / "web", {**SHOP, ".kg-action.toml": ""})
    repo.write({"Other.java": "class Other {}"})
    regenerate(repo.root / "web")
    repo.commit()
    hook = repo.root / ".git/hooks/pre-commit"
    hook.write_bytes(b"#!/bin/sh\ncd web && GIT_PREFIX= kg-action hook check\n")
    hook.chmod(0o755)
    linked = tmp_path / "linked"
    repo.git("worktree", "add", "-q", linked)
    write_files(linked / "web", NEW_CALL)
    if not options:
        run(["git", "add", "-A"], linked)
    blocked_fixed_accepted(linked, *options, project=linked / "web")
    assert repo.git("status", "--porcelain") == ""


def test_a_sparse_checkout_judges_files_that_are_not_on_disk(hooked):
    hooked.write({"far/Far.java": "package shop; class Far { void go() { Tax.rate(); } }"})
    regenerate(hooked.root)
    hooked.commit()
    hooked.git("sparse-checkout", "set", "--cone", "src")
    hooked.write({TAX: SHOP[TAX].replace("rate()", "rate(int... years)")})
    hooked.git("add", TAX)
    blocked_fixed_accepted(hooked.root)
    assert not (hooked.root / "far").exists()
    assert hooked.git("show", "HEAD:graph.json").count("calls shop.Tax#rate(int...)") == 2


def test_a_submodule_is_a_project_of_its_own(hooked, tmp_path):
    library = Repo(tmp_path / "library")
    library.write(SHOP)
    regenerate(library.root)
    library.write(NEW_CALL)
    library.commit()
    hooked.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "library")
    assert try_commit(hooked.root) == ACCEPTED
    assert hooked.kg("check").code == 0
    install_hook(hooked, "pre-commit", "pre-commit", ".git/modules/library/hooks")
    blocked_fixed_accepted(hooked.root / "library", "--allow-empty")


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need privileges on Windows")
def test_a_link_is_no_source_and_no_graph(hooked):
    (hooked.root / "Link.java").symlink_to(CART)
    hooked.git("add", "-A")
    assert try_commit(hooked.root) == ACCEPTED
    hooked.git("mv", "graph.json", "real.json")
    (hooked.root / "graph.json").symlink_to("real.json")
    hooked.git("add", "-A")
    assert "graph.json is a symbolic link" in try_commit(hooked.root).stderr


def test_core_hookspath(shop):
    install_hook(shop, "pre-commit", "pre-commit", ".githooks")
    shop.git("config", "core.hooksPath", ".githooks")
    shop.write(NEW_CALL)
    shop.git("add", CART)
    blocked_fixed_accepted(shop.root)


def test_core_autocrlf(hooked):
    hooked.git("config", "core.autocrlf", "true")
    for path in (CART, TAX, "graph.json"):
        (hooked.root / path).unlink()
    hooked.git("restore", ".")
    assert b"\r\n" in (hooked.root / "graph.json").read_bytes()
    hooked.write({CART: "// A comment.\r\n" + SHOP[CART].replace("\n", "\r\n")})
    os.utime(hooked.root / "graph.json", (1, 1))  # Git no longer vouches for it, so it is read from the disk.
    assert hooked.kg("check").code == 0
    hooked.write({CART: NEW_CALL[CART].replace("\n", "\r\n")})
    hooked.git("add", CART)
    blocked_fixed_accepted(hooked.root)


def test_a_sha256_repository(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    repo = Repo(tmp_path / "repo")
    install_hook(repo, "pre-commit", "pre-commit")
    repo.write(SHOP)
    repo.git("add", "-A")
    blocked_fixed_accepted(repo.root, "-a")
    assert len(repo.git("rev-parse", "HEAD")) == 64


def test_the_update_hook_rewrites_blocks_and_stages_nothing(shop):
    install_hook(shop, "pre-commit-update", "pre-commit")
    shop.write(NEW_CALL)
    shop.git("add", CART)
    blocked = try_commit(shop.root)
    assert (blocked.code, shop.git("diff", "--name-only")) == (1, "graph.json")
    assert follow_hint(blocked, shop.root) == "git add graph.json"
    assert try_commit(shop.root) == ACCEPTED
    assert head_is_fresh(shop.root)


def test_a_hook_without_the_tool_says_so(hooked, monkeypatch):
    monkeypatch.setenv("PATH", path_without_the_tool())
    assert try_commit(hooked.root, "--allow-empty") == ACCEPTED
    hooked.git("config", "--unset", "kg-action.path")
    hooked.write(NEW_CALL)
    assert "needs kg-action, which is not on PATH" in try_commit(hooked.root, "-a").stderr


def test_a_misspelt_module_does_not_switch_the_gate_off(shop):
    result = shop.kg("hook", "check", "wbe")
    assert (result.code, result.stderr.splitlines()[0]) == (2, "error: no such folder: wbe")


def test_the_hook_imports_nothing_heavy(shop):
    def imported():
        result = run([sys.executable, "-X", "importtime", "-P", "-m", "kg_action", "hook", "check"], shop.root)
        assert result.code == 0
        return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}

    cold, warm = imported(), imported()
    assert "tree_sitter" in cold
    assert not cold & {"mcp", "github", "jinja2", "rich", "yaml", "pydantic", "requests", "asyncio", "bs4"}
    assert not warm & {
        "tree_sitter",
        "msgspec",
        "zstandard",
        "kg_action.java.resolver",
        "multiprocessing",
        "concurrent.futures",
        "shutil",
        "tempfile",
    }
