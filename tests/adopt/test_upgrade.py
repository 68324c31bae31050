"""Each file in `released` holds what `init` of version 0.2.0 wrote. Never regenerate them."""

import json
from pathlib import Path

import pytest

from tests.adopt.test_removal import state_of
from tests.gate.support import NEW_CALL, SCRIPT, SHOP, follow_hint, head_is_fresh, path_without_the_tool, try_commit
from tests.support import Repo, posix_only, run, tool, write_files

pytestmark = posix_only
RELEASED = sorted(Path(__file__).with_name("released").iterdir())
OPTIONS = {
    "husky": ["--stage", "--guidance"],
    "lefthook": ["--stage"],
    "prek": ["--action", f"OWNER/kg-action@{'a' * 40}"],
    "plain": [],
}


@pytest.fixture(params=RELEASED, ids=lambda file: file.stem)
def old(request, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", path_without_the_tool())
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    stored = json.loads(request.param.read_bytes())
    repo.kind, repo.before, repo.bookmark = (
        request.param.stem,
        stored["before"],
        tmp_path / "home/.local/state/kg-action",
    )
    repo.write(SHOP | stored["before"] | stored["written"])
    for script in repo.root.glob(".git/hooks/pre-*"):
        script.chmod(0o755 if not script.suffix else script.stat().st_mode)
    for key, value in (stored["configuration"] | {"kg-action.path": str(SCRIPT)}).items():
        repo.git("config", key, value)
    write_files(repo.bookmark, {stored["bookmark"]: f"{repo.root}\n"})
    repo.commit()
    return repo


def assert_the_gate_works(repo):
    repo.write(NEW_CALL)
    result = try_commit(repo.root, "-a")
    assert result.code == ("--stage" not in OPTIONS[repo.kind]), result
    if result.code:
        follow_hint(result, repo.root)
        assert try_commit(repo.root, "-a").code == 0
    assert head_is_fresh(repo.root)


def test_it_works_untouched(old):
    entry = json.loads((old.root / ".mcp.json").read_bytes())["mcpServers"]["kg-action"]
    assert "Cart.java" in run([entry["command"], *entry["args"][:-1], "callers", "Tax.rate"], old.root).stdout
    if old.kind == "lefthook":
        assert run([tool("lefthook"), "install", "--force"], old.root).code == 0
    assert old.kg("check").code == 0
    assert_the_gate_works(old)


def test_init_leaves_it_as_a_new_set_up_would_be(old, tmp_path):
    new = Repo(tmp_path / "new")
    new.write(SHOP | old.before)
    assert new.kg("init", *OPTIONS[old.kind]).code == 0

    assert old.kg("init", *[option for option in OPTIONS[old.kind] if option != "--stage"]).code == 0

    assert state_of(old)[0] == state_of(new)[0]
    assert not old.bookmark.exists()
    assert_the_gate_works(old)


def test_init_takes_it_back(old, tmp_path):
    untouched = Repo(tmp_path / "untouched")
    untouched.write(SHOP | old.before)
    assert old.kg("init", "--remove").code == 0
    assert (state_of(old), old.bookmark.exists()) == (state_of(untouched), False)
