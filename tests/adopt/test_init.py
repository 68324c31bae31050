"""`kg-action init`, as a user runs it."""

import os
import sys

import pytest
import yaml

from tests.gate.support import NEW_CALL, SCRIPT, SHOP, follow_hint, head_is_fresh, path_without_the_tool, try_commit
from tests.support import kg, run, write_files

WITH_PRE_COMMIT = {"PATH": f"{SCRIPT.parent}{os.pathsep}{os.environ['PATH']}"}
COMMIT = "0123456789abcdef" * 2 + "01234567"
EVERYTHING = ("init", "--action", f"OWNER/kg-action@{COMMIT}", "--guidance")


def files_of(repo):
    return {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()}


def test_one_go_after_a_dry_run_that_tells_the_truth(repo):
    repo.write(SHOP)
    before = files_of(repo)
    dry = repo.kg(*EVERYTHING, "--dry-run", env=WITH_PRE_COMMIT)
    assert files_of(repo) == before
    assert "+/graph.json linguist-generated=true text=auto eol=lf" in dry.stdout

    done = repo.kg(*EVERYTHING, env=WITH_PRE_COMMIT)
    steps = [
        "create graph.json",
        "create .gitattributes",
        "create .ignore",
        "create .pre-commit-config.yaml",
        "create .git/hooks/pre-push",
        "create .github/workflows/kg-action.yml",
        "create .mcp.json",
        "create AGENTS.md",
        f"set kg-action.path in git's configuration to {SCRIPT.as_posix()}",
        "register the graph's merge driver in git's configuration",
        "add the alias `git kg-action`, which the MCP entry runs",
        "run `pre-commit install -t pre-commit --allow-missing-config`",
    ]
    assert [line for line in done.stdout.splitlines() if not line.startswith("next: ")] == steps
    assert [line.removeprefix("would ") for line in dry.stdout.splitlines() if line.startswith("would ")] == steps
    assert repo.kg("check").code == 0
    assert (repo.root / ".git/hooks/pre-push").is_file()

    workflow = repo.root / ".github/workflows/kg-action.yml"
    [pinned] = yaml.safe_load((repo.root / ".pre-commit-config.yaml").read_bytes())["repos"]
    assert pinned["rev"] == COMMIT
    assert f"uses: OWNER/kg-action@{pinned['rev']}\n" in workflow.read_text()
    schema = run([sys.executable, "-m", "check_jsonschema", "--builtin-schema", "github-workflows", workflow])
    assert schema.code == 0, schema

    assert repo.kg(*EVERYTHING, env=WITH_PRE_COMMIT).stdout == "nothing to change\n"


def test_without_a_location_none_is_invented(repo):
    repo.write(SHOP)
    assert repo.kg("init", "--hook", "pre-commit").code == 2
    assert "--action OWNER/kg-action" in repo.kg("init").stdout
    assert repo.git("status", "--porcelain").split()[1::2] == [
        ".gitattributes",
        ".ignore",
        ".mcp.json",
        "graph.json",
        "src/",
    ]


def test_plain_hooks_guard_a_module_and_share_the_script_with_what_was_there(repo, tmp_path, monkeypatch):
    write_files(repo.root / "web app", SHOP)
    for name, script in {"pre-commit": "echo mine >&2\nexit 0", "pre-push": "exec cat >pushed"}.items():
        repo.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"})
        (repo.root / ".git/hooks" / name).chmod(0o755)
    assert repo.kg("init", "web app").code == 0
    assert repo.kg("init", "web app").stdout.startswith("nothing to change\n")
    monkeypatch.setenv("PATH", path_without_the_tool())
    repo.commit()
    write_files(repo.root / "web app", NEW_CALL)
    follow_hint(try_commit(repo.root, "-a"), repo.root)
    assert try_commit(repo.root, "-a").stderr == "mine\n"
    assert head_is_fresh(repo.root / "web app")
    repo.git("init", "-q", "--bare", tmp_path / "remote")
    repo.git("push", "-q", tmp_path / "remote", "main")
    assert (repo.root / "pushed").read_text().split()[:2] == ["refs/heads/main", repo.git("rev-parse", "HEAD")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".mcp.json", "{"),
        (".mcp.json", "[]"),
        (".pre-commit-config.yaml", "repos: ["),
        (".pre-commit-config.yaml", "repos: yes"),
        ("graph.json", '{"mine": 1}'),
    ],
)
def test_a_file_that_cannot_be_kept_stops_init_before_it_writes(repo, name, content):
    repo.write({**SHOP, name: content})
    before = repo.git("status", "--porcelain")
    result = repo.kg(*EVERYTHING)
    assert (result.code, len(result.stderr.splitlines())) == (2, 2)
    assert name in result.stderr
    assert (repo.git("status", "--porcelain"), (repo.root / name).read_text()) == (before, content)


def test_a_plain_folder_is_told_to_become_a_repository(tmp_path):
    result = kg("init", tmp_path)
    assert (result.code, result.stderr.splitlines()[1]) == (2, "hint: run `git init` there")


def test_guidance_takes_an_absolute_path(repo):
    assert repo.kg("init", "--guidance", repo.root / "docs/AGENTS.md").code == 0
    assert "graph_callers" in (repo.root / "docs/AGENTS.md").read_text()
