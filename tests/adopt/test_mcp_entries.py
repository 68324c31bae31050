"""A real MCP client starts the entry that `init` wrote, with no kg-action on its PATH."""

import asyncio
import json
import tomllib
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.gate.support import SCRIPT, SHOP, cart, path_without_the_tool
from tests.server.client import call
from tests.support import Repo, posix_only, run, write_files


@pytest.fixture
def billing(repo):
    write_files(repo.root / "billing", SHOP)
    repo.write(
        {"Other.java": "class Other { void rate() {} }", ".cursor/rules": "", ".codex/config.toml": 'model = "x"'}
    )
    assert repo.kg("init", "billing", "--hook", "none").code == 0
    return repo


def entry_in(file):
    text = file.read_text()
    servers = tomllib.loads(text)["mcp_servers"] if file.suffix == ".toml" else json.loads(text)["mcpServers"]
    return servers["kg-action-billing"]


def callers_of_rate(entry, folder, **env):
    async def ask():
        server = StdioServerParameters(**entry, cwd=folder, env={"PATH": path_without_the_tool(), **env})
        async with Client(server) as client:
            return await call(client, "graph_callers", symbol="rate")

    return asyncio.run(ask())


@pytest.mark.parametrize(
    ("file", "folder"),
    [(".mcp.json", "."), (".mcp.json", "billing/src"), (".mcp.json", ".."), (".codex/config.toml", "/")],
)
def test_it_starts_from_any_folder_and_names_no_path_of_this_machine(billing, tmp_path, file, folder):
    assert "Cart.java total:4" in callers_of_rate(entry_in(billing.root / file), billing.root / folder)
    assert not any(path.as_posix() in (billing.root / file).read_text() for path in (tmp_path, SCRIPT, Path.home()))


def test_it_starts_from_another_repository_and_follows_the_latest_init(billing, tmp_path):
    billing.commit()
    other = Repo(tmp_path / "other")
    other.commit()
    other.git("worktree", "add", "-q", tmp_path / "linked")
    clone = Repo(tmp_path / "second clone")
    clone.git("pull", "-q", billing.root, "main")
    write_files(clone.root / "billing", cart("Tax.refund();"))
    entry = entry_in(billing.root / ".mcp.json")
    assert "1 caller" in callers_of_rate(entry, tmp_path / "linked")
    assert clone.kg("init", "billing", "--hook", "none").code == 0
    assert entry_in(clone.root / ".mcp.json") == entry
    assert "0 callers" in callers_of_rate(entry, tmp_path / "linked")
    assert "1 caller" in callers_of_rate(entry, billing.root)


def test_cursors_needs_no_bookmark(billing, tmp_path):
    entry = entry_in(billing.root / ".cursor/mcp.json")
    entry["args"] = [word.replace("${workspaceFolder}", str(billing.root)) for word in entry["args"]]
    assert "Cart.java total:4" in callers_of_rate(entry, tmp_path, HOME=str(tmp_path))


@posix_only
def test_a_colleague_whom_only_pre_commit_has_served(billing, tmp_path):
    billing.commit()
    clone = Repo(tmp_path / "their clone")
    clone.git("pull", "-q", billing.root, "main")
    entry, env = entry_in(clone.root / ".mcp.json"), {"HOME": str(tmp_path), "PATH": path_without_the_tool()}
    for folder in (clone.root, tmp_path):
        without = run([entry["command"], *entry["args"]], folder, env)
        assert (without.code, without.stdout) == (2, "")
        assert "kg-action was not found" in without.stderr
    installed = tmp_path / ".cache/pre-commit/repo1a2b/py_env-python3/bin/kg-action"
    installed.parent.mkdir(parents=True)
    installed.symlink_to(SCRIPT)
    assert "Cart.java total:4" in callers_of_rate(entry, clone.root / "billing", **env)


def test_clients_by_name_and_entries_that_were_there(repo):
    released = {"command": "kg-action", "args": ["serve"]}
    edited = {"command": "docker", "args": ["run"]}
    repo.write({".mcp.json": json.dumps({"mcpServers": {"kg-action": released}})})
    repo.write({".cursor/mcp.json": json.dumps({"mcpServers": {"kg-action": edited}})})
    assert repo.kg("init", "--mcp", "claude", "--mcp", "cursor", "--mcp", "gemini").code == 0
    names = (".mcp.json", ".cursor/mcp.json", ".gemini/settings.json")
    commands = [json.loads((repo.root / name).read_bytes())["mcpServers"]["kg-action"]["command"] for name in names]
    assert commands == ["git", "docker", "git"]


def test_settings_with_comments_are_left_to_the_user(repo):
    repo.write({".gemini/settings.json": "// Mine.\n{}"})
    result = repo.kg("init")
    assert (result.code, (repo.root / ".gemini/settings.json").read_text()) == (0, "// Mine.\n{}")
    assert "next: .gemini/settings.json" in result.stdout
