"""A real MCP client starts the entry that `init` wrote, with no kg-action on its PATH."""

import asyncio
import json
import os
import tomllib

import pytest
from mcp import Client, StdioServerParameters, types

from tests.gate.support import SCRIPT, SHOP, cart, path_without_the_tool
from tests.server.client import call
from tests.support import Repo, write_files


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


ON_PATH = f"{SCRIPT.parent}{os.pathsep}{os.environ['PATH']}"


def callers_of_rate(entry, folder, roots=None, mode="auto", **env):
    async def list_roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=root.as_uri()) for root in roots])

    async def ask():
        server = StdioServerParameters(**entry, cwd=folder, env={"PATH": path_without_the_tool(), **env})
        async with Client(server, mode=mode, list_roots_callback=list_roots if roots else None) as client:
            await client.list_tools()
            return await call(client, "graph_callers", symbol="Tax.rate")

    return asyncio.run(ask())


@pytest.mark.parametrize(("file", "folder"), [(".mcp.json", "."), (".codex/config.toml", "billing/src")])
def test_it_is_plain_to_read_and_starts_from_any_folder_of_the_clone(billing, file, folder):
    entry = entry_in(billing.root / file)
    assert [entry["command"], *entry["args"]] == ["git", "kg-action", "serve", "--repo", "billing"]
    assert "Cart.java total:4" in callers_of_rate(entry, billing.root / folder)


def test_init_writes_nothing_outside_the_repository(repo, tmp_path):
    (tmp_path / "home").mkdir()
    assert repo.kg("init", env={"HOME": str(tmp_path / "home")}).code == 0
    assert list((tmp_path / "home").iterdir()) == []


def test_a_colleague_who_has_installed_it_needs_no_init(billing, tmp_path):
    billing.commit()
    clone = Repo(tmp_path / "their clone")
    clone.git("pull", "-q", billing.root, "main")
    write_files(clone.root / "billing", cart("Tax.refund();"))
    assert "0 callers" in callers_of_rate(entry_in(clone.root / ".mcp.json"), clone.root / "billing/src", PATH=ON_PATH)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
@pytest.mark.parametrize("is_module", [True, False])
def test_outside_a_repository_it_takes_the_clients_roots(billing, tmp_path, mode, is_module):
    entry = entry_in(billing.root / ".mcp.json")
    entry["args"] = entry["args"] if is_module else entry["args"][:2]
    roots = [Repo(tmp_path / "the docs").root, billing.root]
    assert "Cart.java total:4" in callers_of_rate(entry, tmp_path, roots, mode, PATH=ON_PATH)


@pytest.mark.parametrize("has_roots", [True, False], ids=["two projects", "no roots"])
def test_outside_a_repository_it_never_guesses(billing, tmp_path, has_roots):
    other = Repo(tmp_path / "other")
    other.write(SHOP)
    entry = {"command": "git", "args": ["kg-action", "serve"]}
    said = callers_of_rate(entry, tmp_path, [billing.root, other.root] * has_roots, PATH=ON_PATH)
    assert (said.startswith("error: "), "--repo" in said, "Cart" in said) == (True, True, False)


def test_a_plain_folder_of_sources_is_still_served(tmp_path):
    write_files(tmp_path, SHOP)
    assert "Cart.java total:4" in callers_of_rate({"command": str(SCRIPT), "args": ["serve"]}, tmp_path)


def test_cursors_names_the_workspace(billing, tmp_path):
    entry = entry_in(billing.root / ".cursor/mcp.json")
    entry["args"] = [word.replace("${workspaceFolder}", str(billing.root)) for word in entry["args"]]
    assert "Cart.java total:4" in callers_of_rate(entry, tmp_path, HOME=str(tmp_path))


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
