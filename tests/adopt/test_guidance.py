"""`released_guidance.json` holds the paragraph that each release wrote. Never change one."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.support import Repo

RELEASED = json.loads(Path(__file__).with_name("released_guidance.json").read_bytes())
COPILOT = ".github/copilot-instructions.md"
INIT = ("init", "--hook", "none", "--guidance")


@pytest.fixture
def today(tmp_path):
    new = Repo(tmp_path / "new")
    assert new.kg(*INIT).code == 0
    assert not (new.root / COPILOT).exists()
    return (new.root / "AGENTS.md").read_text()


def around(paragraph, line_end):
    return f"# Rules\n\n{paragraph}\n## More\n".replace("\n", line_end).encode()


def test_todays_paragraph_is_known_by_its_digest(repo, today):
    repo.write({"AGENTS.md": today})
    assert repo.kg("init", "--remove").code == 0
    row = f'"{hashlib.sha256(today.encode()).hexdigest()}": {len(today.splitlines())},'
    assert not (repo.root / "AGENTS.md").exists(), f"add this to _WRITTEN in guidance.py: {row}"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("release", RELEASED)
def test_a_releases_paragraph_is_replaced_where_it_stands(repo, today, release, line_end):
    names = ("AGENTS.md", COPILOT, "docs/agents.md")
    repo.write(dict.fromkeys(names, around(RELEASED[release], line_end)))
    assert repo.kg(*INIT).code == 0
    assert {(repo.root / name).read_bytes() for name in names} == {around(today, line_end)}
    assert "nothing to change" in repo.kg(*INIT).stdout


@pytest.mark.parametrize("release", RELEASED)
def test_a_releases_paragraph_is_taken_back(repo, release):
    repo.write({"AGENTS.md": RELEASED[release].rstrip(), COPILOT: around(RELEASED[release], "\r\n")})
    repo.write({".gitignore": ".github\n"})
    assert repo.kg("init", "--remove").code == 0
    assert not (repo.root / "AGENTS.md").exists()
    assert (repo.root / COPILOT).read_bytes() == b"# Rules\r\n\r\n## More\r\n"


@pytest.mark.parametrize(("old", "new"), [("before searching", "first"), ("regenerates it.", "regenerates it. Ask.")])
@pytest.mark.parametrize("release", RELEASED)
def test_an_edited_paragraph_is_the_users(repo, release, old, new):
    edited = RELEASED[release].replace(old, new)
    repo.write({"AGENTS.md": edited})
    for command in (INIT, ("init", "--remove")):
        result = repo.kg(*command)
        assert (result.code, (repo.root / "AGENTS.md").read_text()) == (0, edited)
        assert any(line.startswith("next:") and "AGENTS.md" in line for line in result.stdout.splitlines())
